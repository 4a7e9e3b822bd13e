// Drives two published YOURLS clients against a site, and prints what they returned as JSON.
// Usage: node yourls_clients.js CLIENT BASE_URL SIGNATURE [USER PASSWORD]
"use strict";

const fs = require("fs");
const http = require("http");
const net = require("net");
const { promisify } = require("util");

const [client, baseUrl, signature, username, password] = process.argv.slice(2);

async function nodeYourls() {
  // The client cannot read a base URL with a port, so Node's agent supplies the port.
  const site = new URL(baseUrl);
  http.globalAgent.createConnection = () => net.connect(site.port, site.hostname);
  const Yourls = require("node-yourls");
  const yourls = new Yourls(`http://${site.hostname}`, signature);
  const call = (method, ...values) => promisify(yourls[method]).apply(yourls, values);

  const shorten = await call("shorten", "https://example.com/node?a=1&b=%2F", "Café 🚀");
  return {
    shorten,
    again: await call("shorten", "https://example.com/node?a=1&b=%2F"),
    vanity: await call("vanity", "https://example.com/vanity", "from-node"),
    expand: await call("expand", shorten.shorturl),
    urlstats: await call("urlstats", "from-node"),
    stats: await call("stats", 5, "last"),
    dbstats: await call("dbstats"),
  };
}

// A browser library, here on a page of another origin.
async function yourlsApi() {
  const { JSDOM } = require("jsdom");
  const { window } = new JSDOM("<!doctype html>", {
    url: "http://tool.example/", runScripts: "dangerously", resources: "usable",
  });
  window.eval(fs.readFileSync(require.resolve("yourls-api"), "utf8"));
  const call = (target, method, ...values) =>
    new Promise((resolve) => target[method](...values, resolve));

  const results = {};
  for (const [mode, credentials, options] of [
    ["jsonp", { signature }, undefined],
    ["get", { signature }, { format: "json" }],
    ["post", { username, password }, { format: "json", method: "POST" }],
  ]) {
    const yourls = window.yourls.connect(`${baseUrl}/yourls-api.php`, credentials, options);
    const keyword = `by-${mode}`;
    results[mode] = {
      shorten: await call(yourls, "shorten", `https://example.com/${mode}`, { keyword, title: mode }),
      expand: await call(yourls.url(keyword), "expand"),
      urlstats: await call(yourls.url(keyword), "stats"),
      stats: await call(yourls, "stats", { filter: "last", limit: 1 }),
      dbstats: await call(yourls.db, "stats"),
      version: await call(yourls, "version", true),
    };
  }
  window.close();
  return results;
}

({ "node-yourls": nodeYourls, "yourls-api": yourlsApi })[client]()
  .then((results) => console.log(JSON.stringify(results)));

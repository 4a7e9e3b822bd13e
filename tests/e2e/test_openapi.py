"""The OpenAPI description, held against the route table and against real replies."""

import re

import pytest
from jsonschema import Draft202012Validator

from harness import Client, eventually
from harness.route_table import ROUTES

pytestmark = pytest.mark.any_server

METHODS = {"get", "post", "patch", "delete", "options"}
FOR_BROWSERS = {"/-/go/{code}", "/-/assets/{name}", "/favicon.ico"}


def walk(node):
    """Every object in a JSON value."""
    if isinstance(node, dict):
        yield node
    if isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from walk(child)


class Description:
    def __init__(self, site):
        self.document = site.get("/-/openapi.json").json()
        self.schemas = self.document["components"]["schemas"]
        self.operations = {(method.upper(), path): item[method]
                           for path, item in self.document["paths"].items()
                           for method in item.keys() & METHODS}
        self.succeeded = set()
        # Clients must expect new fields, but here an undescribed one is a fault.
        for name in "Link", "LinkPage", "BulkResults", "Stats", "Count", "Rule", "Problem":
            self.schemas[name]["additionalProperties"] = False

    def resolve(self, node):
        if "$ref" not in node:
            return node
        _, components, kind, name = node["$ref"].split("/")
        return self.document[components][kind][name]

    def validate(self, value, schema):
        Draft202012Validator(schema | {"components": self.document["components"]}).validate(value)

    def check(self, status, client, method, path, code="", **request):
        """Sends a request, and holds it and its reply against the description."""
        operation = self.operations[method, path]
        reply = client.request(method, path.replace("{code}", code), **request)
        assert reply.status == status, reply
        if status < 400:
            self.succeeded.add((method, path))
            if "json" in request:
                body = operation["requestBody"]["content"]["application/json"]
                self.validate(request["json"], body["schema"])

        described = self.resolve(operation["responses"][str(status)])
        assert all(reply.headers[name] for name in described.get("headers", {}))
        if "content" in described:
            content = described["content"][reply.headers.get_content_type()]
            if "schema" in content:
                self.validate(reply.json(), content["schema"])
        else:
            assert reply.body == b"" or reply.location
        return reply


@pytest.fixture(scope="module")
def site(module_lab):
    return module_lab.site({"site.metrics_token": "for-prometheus", "limits.links_per_hour": 20},
                           path="/go", workers=1)


@pytest.fixture
def api(site):
    return Description(site)


def test_the_document_is_whole(site, api):
    assert api.document["openapi"].startswith("3.1.")
    assert api.document["servers"] == [{"url": site.url}]
    assert all(api.resolve(node) for node in walk(api.document) if "$ref" in node)
    for schema in [*api.schemas.values(), *(node["schema"] for node in walk(api.document)
                                            if "schema" in node)]:
        Draft202012Validator.check_schema(schema)
    assert len({operation["operationId"] for operation in api.operations.values()}) == \
        len(api.operations)
    for path, item in api.document["paths"].items():
        parameters = map(api.resolve, item.get("parameters", []))
        assert re.findall(r"{(\w+)}", path) == \
            [parameter["name"] for parameter in parameters if parameter["in"] == "path"]


def test_it_lists_the_routes_and_their_access(api):
    routes = {(route.method, route.pattern): route.access for route in ROUTES
              if not route.is_page and route.pattern not in FOR_BROWSERS}
    # Short links are whatever no row matches.
    assert api.operations.keys() == routes.keys() | {("GET", "/{code}")}
    for route, access in routes.items():
        operation = api.operations[route]
        assert ("security" not in operation) == access.startswith("KEY_"), route
        if access in ("KEY_WRITE", "KEY_CREATE"):
            assert "403" in operation["responses"], route


def test_every_operation_answers_as_described(site, api, owner):
    every_field = {
        "url": "https://example.com/", "title": "All", "tags": ["a"], "password": "open sesame",
        "starts_at": "2020-01-01T00:00:00Z", "expires_at": "2100-01-01T00:00:00Z", "max_clicks": 5,
        "viewers": [owner.name], "fallback_url": "https://example.com/over", "disabled": False,
        "forward_query": True, "redirect_status": 307,
        "rules": [{"url": "https://example.com/br", "device": "ios", "language": "pt",
                   "country": "BR", "weight": 2}]}
    assert every_field.keys() == api.schemas["LinkFields"]["properties"].keys()
    plain = {"url": "https://example.com/plain", "reuse": True, "length": 9, "domain": None}
    link = "/links/{code}"

    api.check(201, owner, "POST", "/links", json=every_field | {"alias": "all"})
    code = api.check(201, owner, "POST", "/links", json=plain).json()["code"]
    api.check(200, owner, "POST", "/links", json=plain)
    api.check(200, owner, "POST", "/links", json=[plain, {"url": "no"}])
    api.check(302, site, "GET", "/{code}", code)
    eventually(lambda: api.check(200, owner, "GET", link, code).json()["last_clicked_at"])
    api.check(200, owner, "GET", f"{link}/stats", code)
    for query in {"limit": 1, "sort": "clicks"}, {"q": "all", "tag": "a", "state": "active"}:
        api.check(200, owner, "GET", "/links", query=query)
    api.check(200, owner, "PATCH", link, "all",
              json=dict.fromkeys(every_field) | {"url": "https://example.com/new"})
    for path in "qr.svg", "qr.png":
        api.check(200, owner, "GET", f"{link}/{path}", code)
    api.check(204, owner, "DELETE", f"{link}/stats", code)
    api.check(204, owner, "DELETE", link, code)
    api.check(200, owner, "POST", f"{link}/restore", code)

    version = {"action": "version", "signature": owner.key}
    api.check(200, site, "GET", "/yourls-api.php", query=version)
    api.check(200, site, "POST", "/yourls-api.php", form=version | {"format": "json"})
    api.check(204, site, "OPTIONS", "/yourls-api.php")
    api.check(200, Client(site, {"Authorization": "Bearer for-prometheus"}), "GET", "/-/metrics")
    for path in "/-/healthz", "/-/readyz", "/-/openapi.json", "/robots.txt":
        api.check(200, site, "GET", path)
    assert api.succeeded == api.operations.keys()


def test_refusals_are_as_described(site, api, owner):
    for (method, path), operation in api.operations.items():
        if "security" not in operation:
            body = {"json": {"title": "a"}} if "requestBody" in operation else {}
            api.check(401, site, method, path, "absent", **body)
            if "{code}" in path:
                api.check(404, owner, method, path, "absent", **body)
    api.check(404, site, "GET", "/{code}", "absent")
    api.check(400, owner, "GET", "/links", query={"sort": "size"})
    api.check(400, owner, "POST", "/links", json={"url": "no"})
    api.check(409, owner, "POST", "/links", json={"url": "a.example",
                                                  "alias": owner.create()["code"]})
    api.check(413, owner, "POST", "/links", json=[{"url": "a.example"}] * 1001)
    api.check(200, owner, "POST", "/links", json=[{"url": "a.example"}] * 20)
    api.check(429, owner, "POST", "/links", json={"url": "a.example"})

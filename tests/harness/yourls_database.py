"""A YOURLS database to import from, in its current form or as version 1.5 left it."""

import secrets

from harness.site import Site, connect_sql, run_sql

CURRENT = """
CREATE TABLE {p}url (
    keyword VARCHAR(100) NOT NULL PRIMARY KEY, url TEXT NOT NULL,
    title TEXT COLLATE utf8mb4_unicode_ci, timestamp TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    ip VARCHAR(41) NOT NULL DEFAULT '', clicks INT UNSIGNED NOT NULL
) CHARSET utf8mb4 COLLATE utf8mb4_bin;
CREATE TABLE {p}log (
    click_id INT AUTO_INCREMENT PRIMARY KEY, click_time DATETIME NOT NULL,
    shorturl VARCHAR(100) BINARY NOT NULL, referrer VARCHAR(200), user_agent VARCHAR(255),
    ip_address VARCHAR(41), country_code CHAR(2)
) CHARSET utf8mb4 COLLATE utf8mb4_unicode_ci;
CREATE TABLE {p}options (option_name VARCHAR(64), option_value LONGTEXT);
INSERT INTO {p}options VALUES ('db_version', '507')
"""

OLD = """
CREATE TABLE {p}url (
    keyword VARCHAR(200) BINARY NOT NULL PRIMARY KEY, url TEXT BINARY NOT NULL,
    title TEXT CHARACTER SET utf8, timestamp TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    ip VARCHAR(41) NOT NULL DEFAULT '', clicks INT UNSIGNED NOT NULL
) ENGINE MyISAM CHARSET latin1;
CREATE TABLE {p}log (
    click_id INT AUTO_INCREMENT PRIMARY KEY, click_time DATETIME NOT NULL,
    keyword VARCHAR(200) BINARY NOT NULL, referrer VARCHAR(200), user_agent VARCHAR(255),
    ip_address VARCHAR(41), country_code CHAR(2)
) ENGINE MyISAM CHARSET latin1;
CREATE TABLE {p}options (option_name VARCHAR(64), option_value LONGTEXT);
INSERT INTO {p}options VALUES ('db_version', '482')
"""

PLUGINS = """
ALTER TABLE {p}url ADD user VARCHAR(255);
CREATE TABLE {p}expiry (
    keyword VARCHAR(200) NOT NULL PRIMARY KEY, type VARCHAR(5), click VARCHAR(5),
    timestamp VARCHAR(20), shelflife VARCHAR(20), postexpire VARCHAR(200)
) CHARSET latin1
"""

PASSWORD = "read only, please"


class YourlsDatabase:
    """It is read by an account that may only SELECT."""

    def __init__(self, site, *, old=False, plugins=False, prefix="yourls_"):
        self.site = site
        self.prefix = prefix
        self.old = old
        self.name = f"yourls{secrets.token_hex(4)}"
        run_sql(site.mysql, None, f"CREATE DATABASE {self.name}")
        self.connection = connect_sql(site.mysql, self.name)
        # Servers of that time took the date 0000-00-00.
        self.sql("SET sql_mode = ''")
        schema = (OLD if old else CURRENT) + (f";{PLUGINS}" if plugins else "")
        for statement in schema.split(";"):
            self.sql(statement)
        self.sql(f"CREATE USER {self.name}@localhost IDENTIFIED BY %s", PASSWORD)
        self.sql(f"GRANT SELECT ON {self.name}.* TO {self.name}@localhost")
        if old:
            # As those versions did: UTF-8 bytes over a connection that the server takes for latin1.
            self.sql("SET NAMES latin1")

    def sql(self, statement, *values):
        """{p} stands for the prefix."""
        with self.connection.cursor() as cursor:
            cursor.execute(statement.replace("{p}", self.prefix), values or None)
            return list(cursor.fetchall())

    def add(self, keyword, url=None, **columns):
        columns = {"keyword": keyword, "url": url or f"https://example.com/{keyword}", "clicks": 0,
                   "timestamp": "2020-05-06 07:08:09"} | columns
        self.sql(f"INSERT INTO {{p}}url ({', '.join(columns)}) VALUES %s", list(columns.values()))

    def click(self, keyword, at="2021-03-04 05:06:07", referrer="direct", agent=Site.BROWSER,
              country=""):
        self.sql("UPDATE {p}url SET clicks = clicks + 1 WHERE keyword = %s", keyword)
        self.sql("INSERT INTO {p}log VALUES (NULL, %s, %s, %s, %s, '192.0.2.77', %s)",
                 at, keyword, referrer, agent, country)

    def arguments(self, owner_name):
        return ["import", "yourls", "--owner", owner_name, "--socket", str(self.site.mysql.socket),
                "--user", self.name, "--database", self.name, "--prefix", self.prefix]

    def run_import(self, owner, *options, check=True):
        return self.site.cli(*self.arguments(owner.name), *options, stdin=PASSWORD + "\n",
                             check=check)

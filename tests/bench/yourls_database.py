"""A database in the shape of YOURLS's, to import from."""

import secrets

from bench.load import AGENTS


class YourlsDatabase:
    def __init__(self, site):
        self.site = site
        self.name = f"linklet_yourls_{secrets.token_hex(4)}"
        site.sql(f"CREATE DATABASE {self.name} CHARACTER SET utf8mb4 COLLATE utf8mb4_bin")
        site.sql(f"CREATE TABLE {self.name}.yourls_url (keyword VARCHAR(100) PRIMARY KEY, "
                 "url TEXT, title TEXT, timestamp TIMESTAMP DEFAULT NOW(), "
                 "ip VARCHAR(41) DEFAULT '', clicks INT UNSIGNED DEFAULT 0)")
        site.sql(f"CREATE TABLE {self.name}.yourls_log (click_id INT AUTO_INCREMENT PRIMARY KEY, "
                 "click_time DATETIME, shorturl VARCHAR(100), referrer VARCHAR(200), "
                 "user_agent VARCHAR(255), ip_address VARCHAR(41) DEFAULT '', "
                 "country_code CHAR(2), KEY (shorturl))")

    def add_links(self, file):
        self.site.sql(
            f"LOAD DATA INFILE %s INTO TABLE {self.name}.yourls_url FIELDS TERMINATED BY ',' "
            "LINES TERMINATED BY '\\r\\n' IGNORE 1 LINES (keyword, url, title, @tags)", str(file))

    def add_clicked_link(self, code, clicks, days):
        """Its clicks are spread evenly over the last days. Few referrers send most of them."""
        agents = [agent.format(20) for agent in AGENTS]
        self.site.sql(
            f"INSERT INTO {self.name}.yourls_url (keyword, url, timestamp, clicks) VALUES "
            "(%s, 'https://example.com/', NOW() - INTERVAL 1 YEAR, %s)", code, clicks)
        self.site.sql(
            f"INSERT INTO {self.name}.yourls_log (click_time, shorturl, referrer, user_agent, "
            f"country_code) SELECT UTC_TIMESTAMP() - INTERVAL {days * 86400} * seq / {clicks} "
            "SECOND, %s, CONCAT('https://site', FLOOR(POW(500, RAND(1))), '.example/'), "
            f"ELT(1 + seq %% {len(agents)}, {', '.join(['%s'] * len(agents))}), "
            "ELT(1 + seq %% 6, 'US', 'DE', 'BR', 'IN', 'JP', 'NG') "
            f"FROM seq_1_to_{clicks}", code, *agents)

    def import_command(self, owner):
        return self.site.command(
            "import", "yourls", "--owner", owner.name, "--socket", self.site.mysql.socket,
            "--user", "root", "--password-file", "/dev/null", "--database", self.name)

"""A large YOURLS database to import from."""

from bench.load import AGENTS
from harness.yourls_database import PASSWORD, YourlsDatabase


class YourlsSource(YourlsDatabase):
    def add_links(self, file):
        self.sql("LOAD DATA INFILE %s INTO TABLE {p}url FIELDS TERMINATED BY ',' LINES TERMINATED "
                 "BY '\\r\\n' IGNORE 1 LINES (keyword, url, title, @tags)", str(file))

    def add_clicked_link(self, code, clicks, days):
        """Its clicks are spread evenly over the last days. Few referrers send most of them."""
        agents = [agent.format(20) for agent in AGENTS]
        self.add(code, clicks=clicks)
        self.sql("INSERT INTO {p}log SELECT NULL, "
                 f"UTC_TIMESTAMP() - INTERVAL {days * 86400} * seq / {clicks} SECOND, %s, "
                 "CONCAT('https://site', FLOOR(POW(500, RAND(1))), '.example/'), "
                 f"ELT(1 + seq %% {len(agents)}, {', '.join(['%s'] * len(agents))}), '', "
                 "ELT(1 + seq %% 6, 'US', 'DE', 'BR', 'IN', 'JP', 'NG') "
                 f"FROM seq_1_to_{clicks}", code, *agents)

    def import_command(self, owner):
        file = self.site.directory / "yourls-password"
        file.write_text(PASSWORD)
        return self.site.command(*self.arguments(owner.name), "--password-file", file)

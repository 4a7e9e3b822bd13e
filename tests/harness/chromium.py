"""Drives headless Chromium as a person would: by labels, keys and clicks."""

import os
import shutil

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

from harness.site import ROOT
from harness.waiting import eventually

DESKTOP, PHONE = (1280, 800), (360, 740)
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--disable-dev-shm-usage", "--lang=en-US"]


class Chromium(webdriver.Chrome):
    def __init__(self, folder):
        self.site = None
        self.downloads = folder / "downloads"
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in [*FLAGS, f"--user-data-dir={folder}", *["--no-sandbox"] * (os.geteuid() == 0)]:
            options.add_argument(flag)
        options.add_experimental_option("prefs", {
            "download.default_directory": str(self.downloads),
            "credentials_enable_service": False, "profile.password_manager_leak_detection": False})
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        super().__init__(options=options, service=Service(shutil.which("chromedriver")))

    def reset(self, site):
        self.site = site
        self.forget_login()
        self.allow_scripts(True)
        self.emulate()
        self.execute_cdp_cmd("Browser.grantPermissions", {
            "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})

    def forget_login(self):
        self.execute_cdp_cmd("Network.clearBrowserCookies", {})

    def allow_scripts(self, are_allowed):
        self.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not are_allowed})

    def emulate(self, size=DESKTOP, scheme="light", media="screen"):
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False})
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "media": media, "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def open(self, path):
        self.get(self.site.url + path)

    def log_in(self, owner):
        """On the login page."""
        self.fill("Name", owner.name)
        self.fill("Password", owner.password)
        self.press_enter()

    def borrow_login(self, text_browser):
        self.forget_login()
        for name, value in text_browser.cookies.items():
            self.execute_cdp_cmd("Network.setCookie", {
                "name": name, "value": value, "url": self.site.url, "path": self.site.path or "/"})

    def one(self, selector):
        return self.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.find_elements(By.CSS_SELECTOR, selector)

    @property
    def text(self):
        return self.one("body").text

    @property
    def focused(self):
        return self.switch_to.active_element

    def visible(self, xpath, index=0):
        return [element for element in self.find_elements(By.XPATH, xpath)
                if element.is_displayed()][index]

    def field(self, label, index=0):
        return self.visible(f'//*[@id=//label[.="{label}"]/@for or @aria-label="{label}"]', index)

    def fill(self, label, text, index=0):
        field = self.field(label, index)
        if field.tag_name == "select":
            Select(field).select_by_visible_text(text)
        else:
            field.clear()
            field.send_keys(text)

    def unfold(self, title):
        self.visible(f'//summary[starts-with(., "{title}")]').click()

    def control(self, label, index=0):
        return self.visible(f'//*[self::a or self::button][.="{label}"]', index)

    def press(self, label, index=0):
        """A link or a button that leads to another page."""
        self._leave_by(self.control(label, index).click)

    def press_enter(self):
        self._leave_by(lambda: self.focused.send_keys(Keys.ENTER))

    def _leave_by(self, action):
        def has_arrived():
            try:
                return self.execute_script(
                    "return !window.isOldPage && document.readyState == 'complete'")
            except WebDriverException:  # between two documents
                return False

        self.execute_script("window.isOldPage = true")
        action()
        eventually(has_arrived, interval=0.02)

    def clipboard(self):
        return self.execute_async_script("navigator.clipboard.readText().then(arguments[0])")

    def console_errors(self):
        """Chromium logs a page's own 4xx status too, which is no error of that page."""
        return [entry["message"] for entry in self.get_log("browser")
                if entry["level"] in ("SEVERE", "WARNING")
                and not (entry.get("source") == "network" and "status of 4" in entry["message"]
                         and not any(part in entry["message"]
                                     for part in ("/-/assets/", "/qr", "favicon")))]

    def accessibility_faults(self, rules=None):
        """axe-core's findings of any impact, under all of its rules or only the given ones."""
        if not self.execute_script("return 'axe' in window"):
            self.execute_script((ROOT / "tests/node_modules/axe-core/axe.min.js").read_text())
        # Preloading would fetch the style sheet by script, which the policy forbids.
        options = {"preload": False, "resultTypes": ["violations"]}
        violations = self.execute_async_script(
            "axe.run(arguments[0]).then(result => arguments[1](result.violations))",
            options | ({"runOnly": rules} if rules else {}))
        return [f"{violation['id']} ({violation['impact']}): {node['html'][:200]}"
                for violation in violations for node in violation["nodes"]]

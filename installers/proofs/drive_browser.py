"""drive_browser.py LINK FILE: uses the image's page in headless Chromium, as a student would, and saves screenshots.

It runs as the user whose Podman has the container.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

RUN_ON_FIELD = (520, 93)  # in pixels from the window's lower left corner


def wait_for(what: str, condition: Callable[[], object], seconds: int = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"Not proved: {what}.")
        time.sleep(0.5)
    print(f"Seen: {what}.")


def in_container(*command: str) -> str:
    podman = ["podman", "--cgroup-manager=cgroupfs", "--events-backend=file", "exec", "kindling"]
    return subprocess.run([*podman, *command], capture_output=True, text=True).stdout


class Student:
    def __init__(self, link: str) -> None:
        self.link = link
        options = webdriver.ChromeOptions()
        for argument in ("--headless=new", "--no-sandbox", "--window-size=1366,900"):
            options.add_argument(argument)
        options.add_experimental_option("prefs", {"download.default_directory": str(Path("downloads").resolve())})
        self.browser = webdriver.Chrome(
            options=options, service=webdriver.chrome.service.Service("/usr/bin/chromedriver")
        )

    def press(self, key: str, modifier: str = Keys.CONTROL) -> None:
        ActionChains(self.browser).key_down(modifier).send_keys(key).key_up(modifier).pause(1).perform()

    def type(self, text: str) -> None:
        ActionChains(self.browser).send_keys(text).pause(1).perform()

    def click(self, from_left: int, from_bottom: int) -> None:
        canvas = self.browser.find_element(By.TAG_NAME, "canvas")
        offset = (from_left - canvas.size["width"] // 2, canvas.size["height"] // 2 - from_bottom)
        ActionChains(self.browser).move_to_element_with_offset(canvas, *offset).click().pause(2).perform()

    def clipboard(self) -> str:
        return str(self.browser.execute_async_script("navigator.clipboard.readText().then(arguments[0])"))

    def window_fills_page(self) -> bool:
        """The display has the page's size, and the window has drawn its last pixel."""
        script = """
            const canvas = document.querySelector("canvas"), page = document.getElementById("display");
            if (!canvas || canvas.width != page.clientWidth || canvas.height != page.clientHeight) return false;
            return canvas.getContext("2d").getImageData(canvas.width - 1, canvas.height - 1, 1, 1).data[0] > 128;"""
        return bool(self.browser.execute_script(script))

    def try_without_secret(self) -> None:
        site = self.link.rsplit("/", 2)[0]
        for path in ("/", "/files", "/display", "/novnc/core/rfb.js", "/guess/", "/guess/display"):
            self.browser.get(site + path)
            wait_for(f"{path} shows nothing", lambda: "Open the link" in self.browser.page_source, 5)
        self.browser.save_screenshot("browser-no-secret.png")

    def open(self) -> None:
        self.browser.get(self.link)
        self.browser.execute_cdp_cmd(
            "Browser.grantPermissions", {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
        )
        wait_for("the window fills the page", self.window_fills_page)
        time.sleep(2)
        self.browser.save_screenshot("browser-welcome.png")

    def use_clipboard(self) -> None:
        """What was pasted with Ctrl is changed in the window, and copied back with a Mac's Command key."""
        self.browser.execute_async_script("navigator.clipboard.writeText('Zoë 数据').then(arguments[0])")
        self.press("f")
        self.press("v")
        self.type("!")
        self.press("a", Keys.META)
        self.press("c", Keys.META)
        wait_for("text went in and came out", lambda: self.clipboard() == "Zoë 数据!", 20)

    def do_a_step(self) -> None:
        self.type("choose the device")
        self.type(Keys.ENTER)
        self.press("r")

        def has_succeeded() -> bool:
            return any(
                run["status"] == "succeeded" for run in json.loads(in_container("kindling", "runs", "--json"))["runs"]
            )

        wait_for("a lesson's run succeeded", has_succeeded)
        time.sleep(2)
        self.click(*RUN_ON_FIELD)
        self.type(Keys.DOWN + Keys.ENTER)
        self.press("r")
        progress = "/home/student/.local/share/kindling/progress/gpu-training.json"
        wait_for("the step is done", lambda: '"done": true' in in_container("cat", progress))
        time.sleep(2)
        self.browser.save_screenshot("browser-step.png")

    def resize(self) -> None:
        self.browser.set_window_size(1000, 760)
        wait_for("the window follows the browser's size", self.window_fills_page)
        time.sleep(2)
        self.browser.save_screenshot("browser-small.png")

    def upload(self, file: Path, saved_as: str) -> None:
        self.browser.find_element(By.ID, "upload").send_keys(str(file.resolve()))
        wait_for(f"{saved_as} was uploaded", lambda: self.browser.find_elements(By.LINK_TEXT, saved_as), 20)
        time.sleep(1)

    def move_files(self, file: Path) -> None:
        self.browser.find_element(By.ID, "show-files").click()
        wait_for("the files are listed", self.browser.find_element(By.ID, "upload").is_displayed)
        self.upload(file, file.name)
        self.upload(file, f"{file.stem}-2{file.suffix}")
        table = Path("résultats 1.csv")  # Chromium would ask before it keeps a script
        table.write_text("step,loss\n1,2.3\n")
        self.upload(table, table.name)
        self.browser.save_screenshot("browser-files.png")
        self.browser.find_element(By.LINK_TEXT, table.name).click()
        copy = Path("downloads", table.name)
        wait_for("it was downloaded", lambda: copy.exists() and copy.read_bytes() == table.read_bytes(), 20)
        fetch = "fetch('files/..%2F.local%2Fshare%2Fkindling%2Flogs%2Fkindling.log').then(r => arguments[0](r.status))"
        wait_for("other folders are closed", lambda: self.browser.execute_async_script(fetch) == 403, 5)


def main() -> None:
    student = Student(sys.argv[1])
    try:
        student.try_without_secret()
        student.open()
        student.use_clipboard()
        student.do_a_step()
        student.resize()
        student.move_files(Path(sys.argv[2]))
    finally:
        student.browser.save_screenshot("browser-last.png")
        student.browser.quit()


if __name__ == "__main__":
    main()

"""QR codes, read back by a real scanner."""

import io
import subprocess

import pytest
from PIL import Image, ImageDraw, ImageOps

pytestmark = pytest.mark.any_server


@pytest.fixture(scope="module")
def owner(site):
    return site.owner()


@pytest.fixture(scope="module")
def link(owner):
    return owner.create(alias="Poster-2")


def fetch(owner, link, kind, **options):
    reply = owner.get(f"/links/{link['code']}/qr.{kind}", query=options)
    assert reply.status == 200, reply
    assert reply.headers["Content-Type"] == {"png": "image/png", "svg": "image/svg+xml"}[kind]
    png = reply.body
    if kind == "svg":
        png = subprocess.run("rsvg-convert", input=png, capture_output=True, check=True).stdout
    return Image.open(io.BytesIO(png))


def scan(image, folder):
    image.convert("L").save(folder / "qr.png")
    command = ["zbarimg", "--quiet", "--raw", "--nodbus", "-Sdisable", "-Sqrcode.enable", "qr.png"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout.strip()


def measure(image):
    """The width of a module and of the narrowest margin, in pixels."""
    grey = image.convert("L")
    left, top, right, bottom = ImageOps.invert(grey).getbbox()
    finder = next(x for x in range(left, right) if grey.getpixel((x, top))) - left
    return finder / 7, min(left, top, image.width - right, image.height - bottom)


@pytest.mark.parametrize("kind", ["png", "svg"])
@pytest.mark.parametrize("options", [
    {}, {"size": 150, "correction": "l"}, {"size": 333, "correction": "Q"},
    {"size": 600, "correction": "H", "margin": 8}])
def test_it_scans_as_the_short_url(owner, link, tmp_path, kind, options):
    image = fetch(owner, link, kind, **options)
    assert image.size == (options.get("size", 1024),) * 2
    assert scan(image, tmp_path) == link["short_url"]
    module, margin = measure(image)
    assert margin / module > options.get("margin", 4) - 0.3


def test_a_png_is_fit_for_print(owner, link):
    image = fetch(owner, link, "png", size=4096)
    assert (image.mode, image.size) == ("1", (4096, 4096))
    assert round(image.info["dpi"][0]) == 300
    assert measure(image)[0].is_integer()


def test_high_correction_survives_a_logo_that_low_does_not(owner, link, tmp_path):
    def scan_covered(correction):
        image = fetch(owner, link, "png", size=500, correction=correction).convert("L")
        ImageDraw.Draw(image).rectangle((185, 185, 315, 315), fill="white")
        return scan(image, tmp_path)

    assert scan_covered("H") == link["short_url"]
    assert scan_covered("L") == ""


@pytest.mark.parametrize("field, value", [
    ("size", "63"), ("size", "4097"), ("size", "big"), ("size", "64"), ("margin", "-1"),
    ("margin", "17"), ("correction", "X"), ("correction", "LM")])
def test_a_bad_option_is_named(owner, link, field, value):
    reply = owner.get(f"/links/{link['code']}/qr.png", query={field: value})
    assert reply.status == 400
    assert reply.json()["detail"].startswith(f"{field}: ")


def test_only_the_owner_gets_it(site, other_owner, link):
    for kind in "png", "svg":
        assert other_owner.get(f"/links/{link['code']}/qr.{kind}").status == 404
        assert site.get(f"/links/{link['code']}/qr.{kind}").status == 401

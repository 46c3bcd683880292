"""Files as libvips, ImageMagick and libtiff write them; our pictures beside libvips's."""

import re
import shlex
import struct
import subprocess
import zlib

import pytest
from archives import configure, write
from tool import report, run

pytestmark = pytest.mark.xdist_group("pictures")

# A command that writes OUT from the photograph IN, for each file's name.
KINDS = {
    "plain.jpg": "vips copy IN OUT",
    "progressive.jpg": "vips copy IN OUT[interlace,subsample-mode=off]",
    "grey.jpg": "convert IN -colorspace Gray OUT",
    "cmyk.jpg": "vips icc_transform IN OUT cmyk",
    "ycck.jpg": "vips icc_transform IN OUT.v cmyk; vips copy OUT.v OUT.tif; convert OUT.tif OUT",
    "wide-gamut.jpg": "vips icc_transform IN OUT p3",
    "plain.png": "vips copy IN OUT",
    "deep.png": "convert IN -depth 16 -interlace PNG PNG48:OUT",
    "palette.png": "vips copy IN OUT[palette]",
    "bilevel.png": "convert IN -threshold 50% -type Bilevel OUT",
    "clear.png": "convert IN -alpha set -channel A -evaluate set 50% OUT",
    "plain.tif": "vips copy IN OUT",
    "lzw.tif": "vips copy IN OUT[compression=lzw]",
    "packbits-big.tif": "vips copy IN OUT[compression=packbits,bigtiff]",
    "pyramid.tif": "vips copy IN OUT[compression=deflate,tile,pyramid]",
    "jpeg-inside.tif": "vips copy IN OUT[compression=jpeg]",
    "jpeg-tiles.tif": "vips copy IN OUT[compression=jpeg,tile,Q=95]",
    "deep.tif": "convert IN -depth 16 -define tiff:endian=msb -compress LZW OUT",
    "deep-grey.tif": "convert IN -colorspace Gray -depth 16 OUT",
    "planes.tif": "convert IN -interlace Plane OUT",
    "clear.tif": "convert IN -alpha set -channel A -evaluate set 50% OUT",
    "cmyk.tif": "vips icc_transform IN OUT cmyk",
    "wide-gamut.tif": "vips icc_transform IN OUT p3 --depth 16",
    "palette.tif": "convert IN -colors 200 -type Palette -compress LZW OUT",
    "palette-4.tif": "convert IN -colors 16 -type Palette -define tiff:endian=msb OUT",
    "bilevel.tif": "vips colourspace IN OUT[bitdepth=1,miniswhite] b-w",
    "group4.tif": "convert IN -threshold 50% -compress Group4 OUT",
    "group4-lsb.tif": "convert IN -threshold 50% -compress Group4 OUT.tif; "
    "tiffcp -f lsb2msb OUT.tif OUT",
    "group3.tif": "convert IN -threshold 50% -compress Fax OUT",
    "group3-2d.tif": "convert IN -threshold 50% -compress Fax OUT.tif; "
    "tiffcp -c g3:2d:fill OUT.tif OUT",
    "lzw-lsb.tif": "tiffcp -c lzw -f lsb2msb IN OUT",
    "turned.tif": "convert IN -orient LeftBottom OUT",
    "two-pages.tif": "convert IN ( IN -flop ) OUT",
    **{
        f"turned-{number}.jpg": f"cp IN OUT.tif; tiffset -s 274 {number} OUT.tif; "
        "vips copy OUT.tif OUT"
        for number in range(2, 9)
    },
}
PIXELS = 60_000


def shell(commands, **names):
    for command in commands.split("; "):
        words = shlex.split(command)
        for name, path in names.items():
            words = [word.replace(name, str(path)) for word in words]
        said = subprocess.run(words, check=True, capture_output=True, text=True)
    return said.stdout


def difference(ours, theirs):
    """The mean for one channel of one pixel, from 0 to 255."""
    said = subprocess.run(
        ["compare", "-metric", "MAE", ours, theirs, "null:"], capture_output=True, check=False
    )
    return 255 * float(re.search(rb"\((.*)\)", said.stderr)[1])


def photograph(path):
    """Smooth, strong colours, and no two corners alike. Its width is no multiple of 8."""
    corners = "'0,0 red 900,0 #2a4 0,600 navy 900,600 #fe8'"
    shapes = (
        "-fill white -draw 'circle 200,150 260,150' -fill black -draw 'rectangle 600,90 700,400'"
    )
    shell(
        f"convert -size 901x603 xc: -sparse-color Bilinear {corners} {shapes} "
        "-alpha off -depth 8 OUT",
        OUT=path,
    )
    return path


def archive(folder, names, **scans):
    """A record for each file, with the file's name for its id."""
    configure(folder, scans={"folder": "scans", "pixels": PIXELS, **scans})
    write(folder, [{"id": name, "title": name, "edm:isShownBy": name} for name in names])
    (folder / "scans").mkdir()
    return folder


def published(folder, name):
    """The record's files in the built site."""
    text = report("show", name, folder)["records"]["oai_dc"]
    start = re.search(r"(oai-data/scans/\S+?)-1\.", text)
    return sorted((folder / "public").glob(start[1] + "-*")) if start else []


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder, work = archive(tmp_path_factory.mktemp("kinds"), KINDS), tmp_path_factory.mktemp("work")
    source = photograph(work / "source.tif")
    for name, commands in KINDS.items():
        shell(commands, IN=source, OUT=work / name)
        (work / name).rename(folder / "scans" / name)
    assert "warning" not in run("build", cwd=folder)
    return folder


@pytest.mark.parametrize("name", KINDS)
def test_a_picture_is_as_libvips_makes_it(built, name, tmp_path):
    files = [file for file in published(built, name) if "small" not in file.name]
    assert len(files) == (2 if name == "two-pages.tif" else 1)
    for page, ours in enumerate(files):
        width, height = map(int, shell("identify -format '%w %h' OUT", OUT=ours).split())
        assert PIXELS <= width * height < 1.02 * PIXELS
        assert (height > width) == bool(re.match(r"turned(-[5-8])?\.", name))
        source = f"{built / 'scans' / name}{'[page=1]' if page else ''}"
        theirs = tmp_path / "theirs.png"
        # Asked to convert a picture that has no profile, libvips would shift its colours.
        to_srgb = "--export-profile srgb" if re.match("cmyk|ycck|wide", name) else ""
        shell(
            f"vips thumbnail IN OUT {width} --height {height} --size force {to_srgb}; "
            "convert OUT -strip -background white -flatten OUT",
            IN=source,
            OUT=theirs,
        )
        assert difference(ours, theirs) < 3


def test_a_large_jpeg_gives_two_sizes_and_tells_nothing_of_its_camera(tmp_path):
    folder = archive(tmp_path, ["a.jpg"], pixels=1_000_000)
    scan = folder / "scans/a.jpg"
    shell("vips resize IN OUT 2.8", IN=photograph(tmp_path / ".source.tif"), OUT=scan)
    comment = b"\xff\xfe\x00\x0eSECRET PLACE"
    scan.write_bytes(scan.read_bytes()[:2] + comment + scan.read_bytes()[2:])
    assert b"Exif" in scan.read_bytes()
    run("build", cwd=folder)
    small, large = published(folder, "a.jpg")
    sizes = [shell("identify -format '%wx%h %[colorspace]' OUT", OUT=one) for one in (small, large)]
    assert sizes == ["400x268 sRGB", "1223x818 sRGB"]
    assert not any(re.search(b"Exif|SECRET", one.read_bytes()) for one in (small, large))


def test_a_pdf_goes_as_it_is_with_a_picture_of_its_first_page(tmp_path):
    folder, source = archive(tmp_path, ["a.pdf"]), photograph(tmp_path / ".source.tif")
    shell(
        "vips copy IN OUT.tif[compression=deflate]; tiff2pdf -zF -w 9.01 -l 6.03 -o OUT OUT.tif",
        IN=source,
        OUT=tmp_path / ".a",
    )
    (tmp_path / ".a").rename(folder / "scans/a.pdf")
    run("build", cwd=folder)
    _, picture, pdf = published(folder, "a.pdf")
    assert pdf.read_bytes() == (folder / "scans/a.pdf").read_bytes()
    size = shell("identify -format %wx%h! OUT", OUT=picture)
    shell(f"convert IN -resize {size} OUT", IN=source, OUT=tmp_path / "theirs.png")
    assert difference(picture, tmp_path / "theirs.png") < 4


def png_that_claims(width, height):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"")) + chunk(b"IEND", b"")


def test_each_bad_file_is_named_with_its_row_and_costs_no_other(built, tmp_path):
    def half_of(name):
        whole = (built / "scans" / name).read_bytes()
        return whole[: len(whole) // 2]

    script = b"1 0 obj<</Type/Catalog/Pages 2 0 R/OpenAction<</S/J#61vaScript/JS(x)>>>>endobj\n"
    pages = b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n3 0 obj<</Type/Page>>endobj\n"
    cut = ["plain.jpg", "progressive.jpg", "plain.png", "lzw.tif", "group4.tif"]
    bad = {
        **{name: (half_of(name), "is damaged") for name in cut},
        "empty.jpg": (b"", "it is empty"),
        "page.jpg": (b"<html><script>alert(1)</script>", "of the type html"),
        "drawing.svg": (b'<svg xmlns="http://www.w3.org/2000/svg" onload="x"/>', "no picture"),
        "code.php": (b"<?php echo 1;", "no picture"),
        "huge.png": (png_that_claims(60_000, 60_000), "limit of 300 million"),
        "cut.pdf": (b"%PDF-1.4\n" + pages, "cut short"),
        "form.pdf": (b"%PDF-1.4\n" + script + pages + b"trailer<</Root 1 0 R>>\n%%EOF", "a script"),
    }
    folder = archive(tmp_path, ["good.png", *bad])
    # Its type goes by what it holds.
    (folder / "scans/good.png").write_bytes((built / "scans/plain.jpg").read_bytes())
    for name, (content, _) in bad.items():
        (folder / "scans" / name).write_bytes(content)
    for command in ["check", "build"]:
        said = report(command, cwd=folder)
        assert (said["records"], said["scans"]) == (len(bad) + 1, 1)
        for name, (_, cause) in bad.items():
            [own] = [one for one in said["problems"] if f"scans/{name} " in one["cause"]]
            assert cause in own["cause"] and own["file"] and own["line"], own
    assert len(list(folder.glob("public/oai-data/scans/*/*"))) == 2
    records = b"".join(file.read_bytes() for file in folder.glob("public/oai-data/items/*/*"))
    assert len(set(re.findall(rb"scans/\w/\w+", records))) == 1

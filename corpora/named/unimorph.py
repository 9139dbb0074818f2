"""The shapes in which a UniMorph repository holds a language: plain, packed or in parts."""

from collections.abc import Callable
from io import BytesIO
from itertools import count
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from wuglab.corpora.limits import check_file_size
from wuglab.corpora.tables.files import unpacked
from wuglab.errors import InputError

SHAPES = ("", ".xz", ".gz", ".zip")
CODES = """
    ady afb afr ail aka ame amh ang ara arn arz asm ast aym aze azg bak bel ben bod bra bre bul cat
    ceb ces chu ckb ckt cly cni cor cpa cre crh csb ctp cym czn dak dan deu dje dsb ell eng est eus
    evn fao fas fin fra frm fro frr fry fur gaa gal gla gle glv gmh gml goh got grc gsw guj gup hai
    hbs heb hil hin hsb hsi hun hye ind isl ita itl izh jpn kal kan kat kaz kbd kca ket khk kir kjh
    klr kmr kod kon kor kpv krl lat lav lin lit liv lld lud lug mag mao mdf mhr mkd mlg mlt mwf myv
    nap nav nds nld nno nob non nya oci olo ood orm osx ote otm pbs pei pol por pus que ron rus sah
    san sdh see sga shp sjo slk slp slv sme sna sot spa sqi swc swe syc tat tel tgk tgl tuk tur tyv
    udm uig ukr urd uzb vec vep vot vro xcl xno xty yid zpv zul
""".split()  # noqa: SIM905
"""The languages that `unimorph-all` tries. Any other is fetched by its own code."""


def whole_language(code: str, get: Callable[[str], bytes | None]) -> bytes | None:
    """Return a language's rows, or None if no file has them.

    `get` returns the file whose name is the code and then an ending, or None if there is none.
    """
    if whole := _in_any_shape(code, "", get):
        return whole
    parts: list[bytes] = []
    for number in count(1):
        if not (part := _in_any_shape(code, f".{number}", get)):
            break
        # A file that was cut by size may break off in the middle of a line.
        cut_short = parts and (parts[-1].rpartition(b"\n")[2] + _first_line(part)).count(b"\t") == 2
        parts.append(part if cut_short or not parts or parts[-1].endswith(b"\n") else b"\n" + part)
        check_file_size(code, sum(map(len, parts)))
    return b"".join(parts) or None


def _first_line(content: bytes) -> bytes:
    return content[:4096].partition(b"\n")[0]


def _in_any_shape(code: str, part: str, get: Callable[[str], bytes | None]) -> bytes | None:
    for shape in SHAPES:
        if (content := get(part + shape)) is not None:
            name = code + part + shape
            content = _unzipped(name, code, content) if shape == ".zip" else unpacked(name, content)
            if b"\t" not in content[:4096]:
                raise InputError(
                    f"the server sent something other than a table for {name}, perhaps a login "
                    "page or a pointer to Git LFS"
                )
            return content
    return None


def _unzipped(name: str, code: str, content: bytes) -> bytes:
    try:
        with ZipFile(BytesIO(content)) as archive:
            files = [file for file in archive.infolist() if not file.is_dir()]
            named = [file for file in files if file.filename.rpartition("/")[2] == code] or files
            if len(named) != 1:
                raise InputError(f"{name} holds {len(files)} files, and none called {code}")
            check_file_size(f"{name}, unpacked,", named[0].file_size)
            return archive.read(named[0])
    except (BadZipFile, ZlibError, EOFError, NotImplementedError, RuntimeError):
        raise InputError(f"{name} is not a readable archive") from None

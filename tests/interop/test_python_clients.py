"""Python's own clients against a writable `anyget mock`. mock_writing.rs runs this."""

import datetime
import ftplib
import io
import nntplib
import os
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest

HTTP = os.environ["ANYGET_MOCK_HTTP"]


@pytest.fixture(params=["passive", "active"])
def ftp(request):
    urlopen(os.environ["ANYGET_MOCK_CONTROL"] + "/reset", b"")
    with ftplib.FTP(timeout=30) as ftp:
        ftp.connect("127.0.0.1", urlsplit(os.environ["ANYGET_MOCK_FTP"]).port)
        ftp.login()
        ftp.set_pasv(request.param == "passive")
        yield ftp


def test_ftplib_uploads_resumes_and_renames(ftp):
    assert ftp.mkd("in") == "/in"
    ftp.storbinary("STOR in/a", io.BytesIO(b"abcXXX"))
    ftp.storbinary("STOR in/a", io.BytesIO(b"def"), rest=3)
    ftp.storlines("APPE in/a", io.BytesIO(b"g\nh\n"))
    ftp.rename("in", "out")
    assert urlopen(os.environ["ANYGET_MOCK_FTP"] + "/out/a").read() == b"abcdefg\nh\n"
    ftp.delete("out/a")
    ftp.rmd("out")
    assert "out" not in ftp.nlst()


def test_ftplib_aborts(ftp):
    ftp.storbinary("STOR large", io.BytesIO(bytes(50_000_000)))
    with ftp.transfercmd("RETR large") as data:
        data.recv(1)
        assert ftp.abort().startswith("426")
        assert ftp.voidresp().startswith("226")
    assert ftp.size("large") == 50_000_000


def test_nntplib_posts_offers_and_finds_what_is_new():
    article = b"From: ann@a.test\nNewsgroups: mock.files\nSubject: Tides\n\n.dot\n"
    with nntplib.NNTP("127.0.0.1", urlsplit(os.environ["ANYGET_MOCK_NNTP"]).port, timeout=30) as news:
        news.post(article)
        news.ihave("<x@a.test>", b"Message-ID: <x@a.test>\n" + article)
        last = news.group("mock.files")[3]
        assert news.body("<x@a.test>")[1].lines == [b".dot"]
        assert news.xhdr("subject", f"{last - 1}-")[1] == [(str(last - 1), "Tides"), (str(last), "Tides")]
        assert "<x@a.test>" in news.newnews("mock.*", datetime.date(2020, 1, 1))[1]
        assert news.newgroups(datetime.date(2020, 1, 1))[1][0].group == "mock.files"
        assert news.newgroups(datetime.date(2999, 1, 1))[1] == []


def test_urllib_puts_posts_and_deletes():
    assert urlopen(Request(HTTP + "/d/a", iter([b"in ", b"chunks"]), method="PUT")).status == 201
    assert urlopen(HTTP + "/d/a").read() == b"in chunks"
    with pytest.raises(HTTPError, match="405"):
        urlopen(HTTP + "/d/a", bytes(5_000_000))
    assert urlopen(Request(HTTP + "/d/a", method="DELETE")).status == 204
    with pytest.raises(HTTPError, match="404"):
        urlopen(HTTP + "/d/a")

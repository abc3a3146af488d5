"""Run it as: anyget mock --writable --control . -- pytest"""

import ftplib
import io
import json
import os
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest


def control(method, path, body=None):
    data = body and json.dumps(body).encode()
    return urlopen(Request(os.environ["ANYGET_MOCK_CONTROL"] + path, data, method=method)).read()


def test_a_busy_server_takes_the_second_try():
    control("POST", "/reset")
    control("POST", "/faults", {"scheme": "ftp", "replace": ["STOR", "450 Busy"], "times": 1})
    with ftplib.FTP() as ftp:
        ftp.connect("127.0.0.1", urlsplit(os.environ["ANYGET_MOCK_FTP"]).port)
        ftp.login()
        with pytest.raises(ftplib.error_temp):
            ftp.storbinary("STOR report.txt", io.BytesIO(b"Hello"))
        ftp.storbinary("STOR report.txt", io.BytesIO(b"Hello"))
    assert control("GET", "/files/report.txt") == b"Hello"
    assert [it["request"] for it in json.loads(control("GET", "/requests"))].count("STOR report.txt") == 2

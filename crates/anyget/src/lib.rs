//! Open any URL of the classic Internet: file, ftp, gopher, news, telnet, wais, http.

//! Mock HTTP, FTP, gopher, NNTP, telnet, WAIS and Z39.50 servers, with faults, for testing any client.

//! Tests of the client, on handlers that need no server.

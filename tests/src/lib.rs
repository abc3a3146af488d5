//! End-to-end tests, tests on real servers and the benchmark of anyget.

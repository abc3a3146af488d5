//! The handler trait, requests, responses, errors and dialling that anyget is built on.

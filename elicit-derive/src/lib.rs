//! The derive macro of `elicit-runtime`.

//! Single-use approvals.

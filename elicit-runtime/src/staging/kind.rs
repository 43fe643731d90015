/// Who staged a record, and so how it can be used. It is fixed at staging.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Staged by the host, whose page consumes it and runs the action.
    Host,
    /// Staged by a dialog, which redeems it once it is approved.
    Approval,
    /// Staged by a dialog, which redeems it once an answer is submitted.
    Page,
}

//! An account's two identities, as its cloud names whoever calls it.

/// Who a plan job is in one account, and who the apply job will be there.
#[derive(Debug, Clone, PartialEq)]
pub enum Caller {
    /// The ARNs of two roles' sessions.
    Aws { plan: String, apply: String },
    /// Two client IDs.
    Azure {
        plan: String,
        apply: String,
        apply_object_id: Option<String>,
    },
    /// The addresses of two service accounts.
    Google { plan: String, apply: String },
}

use super::target::Target;
pub(super) fn notice(_: &crate::timeline::Timeline<'_>, _: Target) -> Option<String> {
    None
}

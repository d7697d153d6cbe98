//! What the JSON formats have in common.

/// For `skip_serializing_if`: a field is present only where it applies.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

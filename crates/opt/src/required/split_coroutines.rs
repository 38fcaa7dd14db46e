pub fn run(_: &mut apus_sil::Module, _: &crate::Context<'_>) {}

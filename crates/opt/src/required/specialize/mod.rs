pub fn run(_: &dyn apus_sil::FunctionSource, _: &crate::Context<'_>) -> Option<apus_sil::Module> {
    None
}

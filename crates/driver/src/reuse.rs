//! Finds the result of a whole compilation in the cache, so that a build with nothing changed compiles nothing.
//!
//! An entry is the warnings without and with color, each followed by a zero byte, and then the product.

use std::env;
use std::path::{Path, PathBuf};

use apus_cache::{Cache, FileIdentity, Key};
use apus_source::Diagnostic;

use crate::{BackEnd, Compiler, Failure, Options, link, timings};

/// What a compilation is asked for.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Goal {
    Check,
    Executable,
}

impl Compiler {
    /// Gives what `make` would give, and reports the same warnings. Failures are not kept.
    pub(crate) fn reusing(
        &self,
        goal: Goal,
        make: impl FnOnce() -> Result<Vec<u8>, Failure>,
    ) -> Result<Vec<u8>, Failure> {
        // Bytes that are not UTF-8 are already errors, and are no longer in the text that the key covers.
        self.stop_on_errors()?;
        let (cache, debug) = (&self.options.cache, &self.options.debug);
        let shows_passes = debug.times || !debug.dumped.is_empty() || debug.rewrite_limit.is_some();
        if cache.folder().is_none() || shows_passes {
            return make();
        }
        let (key, found) = timings::timed("cache", || {
            let key = self.key(goal)?;
            Ok((key, cache.get(key).and_then(|entry| self.unpack(&entry))))
        })?;
        if let Some(product) = found {
            return Ok(product);
        }
        let product = make()?;
        timings::timed("cache", || {
            // The library's files are read for the key and again for compiling, and may be edited in between.
            if self.key(goal)? == key {
                cache.put(key, &self.pack(&product));
            }
            Ok(product)
        })
    }

    fn key(&self, goal: Goal) -> Result<Key, Failure> {
        // Options are taken whole, so that a new one is covered unless it is named here.
        let options = Options { cache: Cache::NONE, jobs: None, frees_memory: false, ..self.options.clone() };
        let modules: Vec<_> = self.modules.iter().map(|it| (&it.name, &it.files, &it.settings)).collect();
        let settings = format!("{:?}", (options, &self.files, &self.settings, modules));
        let sources: Vec<_> =
            self.own_files().map(|file| (&self.sources[file].path, &self.sources[file].text)).collect();
        // Debug information tells what relative paths start from.
        let has_relative_path = sources.iter().any(|(path, _)| Path::new(path).is_relative());
        let folder = has_relative_path.then(|| env::current_dir().ok());
        let tools: Vec<_> = self.tools(goal).iter().map(|path| FileIdentity::of(path)).collect();
        let library = self.options.library.key()?;
        Ok(Key::new("compilation", (goal, settings, sources, folder, tools, library)))
    }

    /// The files besides apus whose code or symbols shape the product.
    fn tools(&self, goal: Goal) -> Vec<PathBuf> {
        match goal {
            Goal::Check => Vec::new(),
            Goal::Executable if self.preferred_back_end(self.options.level) == BackEnd::Cranelift => {
                link::shared_libraries()
            }
            Goal::Executable => [llvm_files(), link::shared_libraries()].concat(),
        }
    }

    fn pack(&self, product: &[u8]) -> Vec<u8> {
        let warnings: Vec<Diagnostic> = self.diagnostics.take();
        let texts = [false, true].map(|is_colored| self.render(&warnings, is_colored).replace('\0', " "));
        warnings.into_iter().for_each(|warning| self.diagnostics.report(warning));
        [texts[0].as_bytes(), texts[1].as_bytes(), product].join(&0)
    }

    fn unpack(&self, entry: &[u8]) -> Option<Vec<u8>> {
        let mut parts = entry.splitn(3, |&byte| byte == 0);
        let mut text = || String::from_utf8(parts.next()?.to_vec()).ok();
        let warnings = [text()?, text()?];
        let product = parts.next()?.to_vec();
        self.recalled_warnings.set(warnings);
        Some(product)
    }
}

/// Loading LLVM takes longer than starting a cached program, so it is loaded only if nothing else tells where it is.
fn llvm_files() -> Vec<PathBuf> {
    let expected = apus_llvm::expected_files();
    if !expected.is_empty() || apus_llvm::Llvm::load().is_err() {
        return expected;
    }
    link::loaded_libraries(|name| name.starts_with("libLLVM"))
}

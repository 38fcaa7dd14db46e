//! Links and runs small C programs, which can ask for each thing that the linker does by itself.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use apus_link::Error;

const EMPTY_ARCHIVE: &[u8] = b"!<arch>\n";

/// A file cannot be run while a child that another test is starting has it open for writing.
static STARTING: Mutex<()> = Mutex::new(());

fn output(command: &mut Command) -> String {
    let output = STARTING.lock().map(|_alone| command.output()).unwrap().unwrap();
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn compile(source: &str, flag: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.c"), source).unwrap();
    output(Command::new("cc").args(["-c", "-g", "-ffunction-sections", flag, "a.c"]).current_dir(&folder));
    fs::read(folder.path().join("a.o")).unwrap()
}

fn link(sources: &[&str], flag: &str) -> Result<Vec<u8>, Error> {
    let locate = |name| output(Command::new("cc").arg(format!("-print-file-name={name}")));
    let libraries = ["libc.so.6", "libm.so.6"].map(|name| PathBuf::from(locate(name).trim()));
    let objects: Vec<_> = sources.iter().map(|source| compile(source, flag)).collect();
    apus_link::link(&objects, EMPTY_ARCHIVE, &libraries)
}

/// The code may reach symbols directly or through the offset table, which must make no difference.
fn run(sources: &[&str]) -> String {
    let [direct, indirect] = ["-fno-pic", "-fpie"].map(|flag| {
        let (folder, executable) = (tempfile::tempdir().unwrap(), link(sources, flag).unwrap());
        let path = folder.path().join("program");
        STARTING.lock().map(|_alone| fs::write(&path, executable)).unwrap().unwrap();
        fs::set_permissions(&path, Permissions::from_mode(0o700)).unwrap();
        output(Command::new(path).arg("given").env_clear())
    });
    assert_eq!(direct, indirect);
    direct
}

#[test]
fn objects_and_shared_libraries_call_each_other() {
    let main = r#"#include <math.h>
        #include <stdio.h>
        extern int table[]; extern char zeros[]; int (*say)(const char *) = puts;
        int main(int count, char **words) { say(words[1]); printf("%g %d %d", cbrt(count * 4), table[1], zeros[9999]); }"#;
    assert_eq!(run(&[main, "int table[] = { 1, 7 }; char zeros[10000];"]), "given\n2 7 0");
}

#[test]
fn a_shared_variable_is_the_one_that_its_library_uses() {
    let main = r#"#include <stdio.h>
        #include <stdlib.h>
        extern char **environ;
        int main() { setenv("A", "b", 1); fputs(environ[0], stdout); }"#;
    assert_eq!(run(&[main]), "A=b");
}

#[test]
fn each_thread_has_its_own_variables() {
    let main = r#"#include <pthread.h>
        #include <stdio.h>
        extern __thread int counted; static __thread _Alignas(64) char blank[3];
        void *count(void *unused) { printf("%d %d %ld, ", ++counted, blank[2]++, (long)blank % 64); return 0; }
        int main() { pthread_t other; count(0); pthread_create(&other, 0, count, 0); pthread_join(other, 0); count(0); }"#;
    assert_eq!(run(&[main, "__thread int counted = 5;"]), "6 0 0, 6 0 0, 7 1 0, ");
}

#[test]
fn the_stack_can_be_walked() {
    let main = r#"#include <execinfo.h>
        #include <stdio.h>
        int depth(int more) { void *frames[50]; return more ? depth(more - 1) : backtrace(frames, 50); }
        int main() { printf("%d", depth(9) - depth(2)); }"#;
    assert_eq!(run(&[main]), "7");
}

#[test]
fn only_what_is_reached_must_be_defined() {
    let unused = "void absent(); void unused() { absent(); }";
    let optional = "__attribute__((weak)) void optional(); int main() { return optional != 0; }";
    assert_eq!(run(&[unused, optional]), "");
    let used = link(&[unused, "void unused(); int main() { unused(); }"], "-fno-pic");
    assert_eq!(used, Err(Error::Undefined("absent".to_string())));
}

#[test]
fn what_it_cannot_do_is_refused() {
    let main = "int main() {}";
    for other in ["__attribute__((constructor)) static void first() {}", main] {
        assert!(matches!(link(&[main, other], "-fno-pic"), Err(Error::Unsupported(_))));
    }
}

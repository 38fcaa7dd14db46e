// Directories, name patterns, users, signals and the machine, through the C library.
import Glibc

var template = Array("/tmp/glibc-XXXXXX".utf8CString)
let folder = String(cString: mkdtemp(&template))
for name in ["a.txt", "b.txt", "c.md"] { close(creat(folder + "/" + name, 0o600)) }
var found = glob_t()
print(glob(folder + "/*.{txt,none}", GLOB_BRACE, nil, &found), found.gl_pathc, String(cString: found.gl_pathv[1]!).suffix(5))
globfree(&found)
let directory = opendir(folder)
var regular = 0
while let entry = readdir(directory!) { if Int(entry.pointee.d_type) != DT_DIR { regular += 1 } }
closedir(directory!)
print(regular, fnmatch("*.md", "c.md", 0), rmdir(folder), POSIXErrorCode(rawValue: errno) == .ENOTEMPTY)
for name in ["a.txt", "b.txt", "c.md", ""] { remove(folder + "/" + name) }

var names = utsname()
uname(&names)
print(withUnsafeBytes(of: &names.sysname) { String(cString: $0.bindMemory(to: CChar.self).baseAddress!) }, MemoryLayout<utsname>.size)
var usage = rusage()
print(getrusage(RUSAGE_SELF.rawValue, &usage), usage.ru_maxrss > 0, MemoryLayout<rusage>.size, MemoryLayout<termios>.size, MemoryLayout<glob_t>.size, MemoryLayout<statvfs>.size)
print(String(cString: getpwuid(0).pointee.pw_name), memchr("abc", 99, 3) != nil)

signal(SIGUSR1) { print("signal", $0) }
raise(SIGUSR1)
signal(SIGUSR1, SIG_IGN)
print(raise(SIGUSR1))
let absolute = unsafeBitCast(dlsym(dlopen(nil, RTLD_NOW), "labs"), to: (@convention(c) (Int) -> Int).self)
print(absolute(-4))
var address = sockaddr_in6()
print(["::1", "1::2::3"].map { (text: String) in inet_pton(AF_INET6, text, &address.sin6_addr) }, MemoryLayout<sockaddr_in6>.size, htons(1))

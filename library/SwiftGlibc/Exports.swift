// The name of the C module under Glibc, which some packages import directly.

@_exported import Glibc

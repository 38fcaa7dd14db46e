// Manifests import this module to declare macro targets, which PackageDescription has itself.

@_exported import PackageDescription

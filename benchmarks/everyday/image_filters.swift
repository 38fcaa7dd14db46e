// args: 14
// Blurs, sharpens and equalizes an image of byte pixels.

struct Random {
    var state: UInt64
    mutating func next(below bound: Int) -> Int {
        state = state &* 6364136223846793005 &+ 1442695040888963407
        return Int(state >> 33) % bound
    }
}

struct Pixel { var r, g, b: UInt8; var luma: Int { (Int(r) * 77 + Int(g) * 150 + Int(b) * 29) >> 8 } }
struct Image<P> {
    let width: Int, height: Int
    var pixels: [P]
    subscript(x: Int, y: Int) -> P {
        get { pixels[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)] }
        set { pixels[y * width + x] = newValue }
    }
    func map<Q>(_ f: (P) -> Q) -> Image<Q> { Image<Q>(width: width, height: height, pixels: pixels.map(f)) }
}
func convolve(_ image: Image<Pixel>, _ kernel: [[Float]]) -> Image<Pixel> {
    var out = image
    for y in 0..<image.height {
        for x in 0..<image.width {
            var r: Float = 0, g: Float = 0, b: Float = 0
            for (dy, row) in kernel.enumerated() {
                for (dx, k) in row.enumerated() {
                    let p = image[x + dx - 1, y + dy - 1]
                    r += Float(p.r) * k; g += Float(p.g) * k; b += Float(p.b) * k
                }
            }
            out[x, y] = Pixel(r: UInt8(clamping: Int(r)), g: UInt8(clamping: Int(g)), b: UInt8(clamping: Int(b)))
        }
    }
    return out
}
func run(_ passes: Int) {
    var random = Random(state: 7)
    var image = Image(
        width: 640, height: 480,
        pixels: (0..<307_200).map { (i: Int) -> Pixel in
            Pixel(r: UInt8(i % 251), g: UInt8(random.next(below: 256)), b: UInt8(i / 1280))
        })
    var checksum = 0
    for _ in 0..<passes {
        image = convolve(
            convolve(image, [[0.0625, 0.125, 0.0625], [0.125, 0.25, 0.125], [0.0625, 0.125, 0.0625]]),
            [[0, -1, 0], [-1, 5, -1], [0, -1, 0]])
        let gray = image.map(\.luma)
        var histogram = [Int](repeating: 0, count: 256)
        for value in gray.pixels { histogram[value] += 1 }
        for i in 1..<256 { histogram[i] += histogram[i - 1] }
        checksum += gray.map { histogram[$0] * 255 / gray.pixels.count }.pixels.reduce(0, +)
    }
    print(checksum)
}
run(Int(CommandLine.arguments[1])!)

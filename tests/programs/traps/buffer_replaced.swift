// traps: replacing the buffer is not allowed
var numbers = [1, 2]
numbers.withUnsafeMutableBufferPointer { $0 = UnsafeMutableBufferPointer(start: nil, count: 0) }
print(numbers)

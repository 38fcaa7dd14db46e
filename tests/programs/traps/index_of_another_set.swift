// traps: Attempting to access Set elements using an invalid index
let (odd, even): (Set, Set) = ([1, 3], [2, 4])
print(even[odd.startIndex])

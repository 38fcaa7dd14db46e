// traps: Attempting to access Dictionary elements using an invalid index
var ages = ["ann": 31, "bo": 4, "cy": 58]
let index = ages.index(forKey: "bo")!
ages["ann"] = nil
print(ages[index])

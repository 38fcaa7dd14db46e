// A character that is appended to a substring goes into its base. A sequence leaves the base behind.
let text = "hello, wide wörld"
var word = text.dropFirst(7).prefix(4)
let start = word.startIndex
word.append("r")
word.append("\u{301}")
print(word, word.base, word[start], word.count, text)
word.insert("!", at: word.endIndex)
word.removeLast(2)
print(word, word.base)
word += "st"
print(word, word.base, word.startIndex == word.base.startIndex)
var tail = (text + " and more").dropFirst(12)
tail.append(contentsOf: ["a", "b"])
print(tail, tail.base)

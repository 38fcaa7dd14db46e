class Animal { func legs() -> Int { 4 } }
class Dog: Animal {}
class Bird: Animal { override func legs() -> Int { 2 } }
class Fish: Animal { override func legs() -> Int { 0 } }

func count(_ animal: Animal) -> Int { animal.legs() }

_ = count(Dog())
_ = count(Bird())

// check: in vtable Animal {
// check: Dog = @"Animal.legs()"
// check: Bird = @
// check-not: Fish
// check-not: Animal = @"Animal.legs()"

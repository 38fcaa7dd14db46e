//! Arithmetic on the edges of each width. Some operands are constants, which the optimizer folds.

use super::Generator;
use super::types::Type;

/// `#` and `@` are the operands, and `%T` is their type. None traps.
const INTEGER_OPERATIONS: [&str; 22] = [
    "(# &+ @)",
    "(# &- @)",
    "(# &* @)",
    "(# << Int8(truncatingIfNeeded: @))",
    "(# >> Int8(truncatingIfNeeded: @))",
    "(# &<< @)",
    "(# &>> @)",
    "(~# & @)",
    "min(#, @)",
    "(# <= @ ? 1 as %T : 2)",
    "#.dividedReportingOverflow(by: @).partialValue",
    "#.remainderReportingOverflow(dividingBy: @).partialValue",
    "(#.multipliedReportingOverflow(by: @).overflow ? 1 as %T : 2)",
    "(#.subtractingReportingOverflow(@).overflow ? 1 as %T : 2)",
    "#.multipliedFullWidth(by: @).high",
    "%T(#.leadingZeroBitCount / 2 + @.trailingZeroBitCount / 4)",
    "(#.byteSwapped ^ %T(@.nonzeroBitCount / 2))",
    "%T(truncatingIfNeeded: #.magnitude | @.magnitude)",
    "%T(clamping: Int16(truncatingIfNeeded: # ^ @))",
    "(%T(exactly: Double(#) / 2) ?? @)",
    "(%T(exactly: Float(#).rounded(.up)) ?? @)",
    "(# < UInt32(truncatingIfNeeded: @) ? 1 as %T : 2)",
];

impl Generator {
    pub(super) fn arithmetic(&mut self) -> String {
        let ty = self.word([
            "Int8", "UInt8", "Int16", "UInt16", "Int32", "UInt32", "Int", "UInt64", "Int128", "UInt128",
        ]);
        let mut text = String::new();
        let mut latest = self.operand(ty);
        for _ in 0..3 {
            let (operation, other, name) = (self.word(INTEGER_OPERATIONS), self.operand(ty), self.name("n"));
            let [left, right] = if self.chance(50) { [&latest, &other] } else { [&other, &latest] };
            // An operand may itself hold a marker, as `@escaping` does.
            let pieces = operation.replace("%T", ty);
            let value =
                pieces.split('@').map(|piece| piece.replace('#', left)).collect::<Vec<_>>().join(right);
            text += &format!(
                "let {name}: {ty} = {value}\nnote({}, Int({name} % 127) + {name}.nonzeroBitCount)\n",
                self.tag()
            );
            latest = name;
        }
        text
    }

    /// It goes through `same`, since swiftc refuses some operations on literals.
    fn operand(&mut self, ty: &str) -> String {
        let edge = self.word(["0", "1", "7", "8", "63", "64", "127", "~0", ".max", ".min"]);
        let edge = if edge.starts_with('.') { format!("{ty}{edge}") } else { format!("({edge} as {ty})") };
        match self.rng.u32(..4) {
            0 => format!("{ty}(truncatingIfNeeded: {})", self.deferred(&Type::Int, 1)),
            1 => format!("({edge} &+ {ty}(input(0)))"),
            _ => format!("same({edge})"),
        }
    }
}

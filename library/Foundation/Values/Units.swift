// The standard units. Each dimension converts through its base unit.

public final class UnitAcceleration: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitAcceleration { metersPerSecondSquared }

    public static var metersPerSecondSquared: UnitAcceleration { Self("m/s²", 1) }
    public static var gravity: UnitAcceleration { Self("g", 9.81) }
}

public final class UnitAngle: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitAngle { degrees }

    public static var arcSeconds: UnitAngle { Self("ʹʹ", 0.0002777777777777778) }
    public static var arcMinutes: UnitAngle { Self("ʹ", 0.016666666666666666) }
    public static var gradians: UnitAngle { Self("grad", 0.9) }
    public static var degrees: UnitAngle { Self("°", 1) }
    public static var radians: UnitAngle { Self("rad", 57.29577951308232) }
    public static var revolutions: UnitAngle { Self("rev", 360) }
}

public final class UnitArea: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitArea { squareMeters }

    public static var squareNanometers: UnitArea { Self("nm²", 1e-18) }
    public static var squareMicrometers: UnitArea { Self("µm²", 1e-12) }
    public static var squareMillimeters: UnitArea { Self("mm²", 1e-06) }
    public static var squareCentimeters: UnitArea { Self("cm²", 0.0001) }
    public static var squareInches: UnitArea { Self("in²", 0.00064516) }
    public static var squareFeet: UnitArea { Self("ft²", 0.092903) }
    public static var squareYards: UnitArea { Self("yd²", 0.836127) }
    public static var squareMeters: UnitArea { Self("m²", 1) }
    public static var ares: UnitArea { Self("a", 100) }
    public static var acres: UnitArea { Self("ac", 4046.86) }
    public static var hectares: UnitArea { Self("ha", 10000) }
    public static var squareKilometers: UnitArea { Self("km²", 1000000) }
    public static var squareMiles: UnitArea { Self("mi²", 2590000) }
    public static var squareMegameters: UnitArea { Self("Mm²", 1000000000000) }
}

public final class UnitDuration: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitDuration { seconds }

    public static var picoseconds: UnitDuration { Self("ps", 1e-12) }
    public static var nanoseconds: UnitDuration { Self("ns", 1e-09) }
    public static var microseconds: UnitDuration { Self("µs", 1e-06) }
    public static var milliseconds: UnitDuration { Self("ms", 0.001) }
    public static var seconds: UnitDuration { Self("s", 1) }
    public static var minutes: UnitDuration { Self("m", 60) }
    public static var hours: UnitDuration { Self("h", 3600) }
}

public final class UnitElectricCharge: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitElectricCharge { coulombs }

    public static var microampereHours: UnitElectricCharge { Self("µAh", 0.0036) }
    public static var coulombs: UnitElectricCharge { Self("C", 1) }
    public static var milliampereHours: UnitElectricCharge { Self("mAh", 3.6) }
    public static var ampereHours: UnitElectricCharge { Self("Ah", 3600) }
    public static var kiloampereHours: UnitElectricCharge { Self("kAh", 3600000) }
    public static var megaampereHours: UnitElectricCharge { Self("MAh", 3600000000) }
}

public final class UnitElectricCurrent: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitElectricCurrent { amperes }

    public static var microamperes: UnitElectricCurrent { Self("µA", 1e-06) }
    public static var milliamperes: UnitElectricCurrent { Self("mA", 0.001) }
    public static var amperes: UnitElectricCurrent { Self("A", 1) }
    public static var kiloamperes: UnitElectricCurrent { Self("kA", 1000) }
    public static var megaamperes: UnitElectricCurrent { Self("MA", 1000000) }
}

public final class UnitElectricPotentialDifference: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitElectricPotentialDifference { volts }

    public static var microvolts: UnitElectricPotentialDifference { Self("µV", 1e-06) }
    public static var millivolts: UnitElectricPotentialDifference { Self("mV", 0.001) }
    public static var volts: UnitElectricPotentialDifference { Self("V", 1) }
    public static var kilovolts: UnitElectricPotentialDifference { Self("kV", 1000) }
    public static var megavolts: UnitElectricPotentialDifference { Self("MV", 1000000) }
}

public final class UnitElectricResistance: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitElectricResistance { ohms }

    public static var microohms: UnitElectricResistance { Self("µΩ", 1e-06) }
    public static var milliohms: UnitElectricResistance { Self("mΩ", 0.001) }
    public static var ohms: UnitElectricResistance { Self("Ω", 1) }
    public static var kiloohms: UnitElectricResistance { Self("kΩ", 1000) }
    public static var megaohms: UnitElectricResistance { Self("MΩ", 1000000) }
}

public final class UnitEnergy: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitEnergy { joules }

    public static var joules: UnitEnergy { Self("J", 1) }
    public static var calories: UnitEnergy { Self("cal", 4.184) }
    public static var kilojoules: UnitEnergy { Self("kJ", 1000) }
    public static var kilocalories: UnitEnergy { Self("kCal", 4184) }
    public static var kilowattHours: UnitEnergy { Self("kWh", 3600000) }
}

public final class UnitFrequency: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitFrequency { hertz }

    public static var nanohertz: UnitFrequency { Self("nHz", 1e-09) }
    public static var microhertz: UnitFrequency { Self("µHz", 1e-06) }
    public static var millihertz: UnitFrequency { Self("mHz", 0.001) }
    public static var hertz: UnitFrequency { Self("Hz", 1) }
    public static var kilohertz: UnitFrequency { Self("kHz", 1000) }
    public static var megahertz: UnitFrequency { Self("MHz", 1000000) }
    public static var gigahertz: UnitFrequency { Self("GHz", 1000000000) }
    public static var terahertz: UnitFrequency { Self("THz", 1000000000000) }
}

public final class UnitIlluminance: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitIlluminance { lux }

    public static var lux: UnitIlluminance { Self("lx", 1) }
}

public final class UnitInformationStorage: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitInformationStorage { bits }

    public static var bits: UnitInformationStorage { Self("bit", 1) }
    public static var nibbles: UnitInformationStorage { Self("nibble", 4) }
    public static var bytes: UnitInformationStorage { Self("B", 8) }
    public static var kilobits: UnitInformationStorage { Self("kb", 1000) }
    public static var kibibits: UnitInformationStorage { Self("Kib", 1024) }
    public static var kilobytes: UnitInformationStorage { Self("kB", 8000) }
    public static var kibibytes: UnitInformationStorage { Self("KiB", 8192) }
    public static var megabits: UnitInformationStorage { Self("Mb", 1000000) }
    public static var mebibits: UnitInformationStorage { Self("Mib", 1048576) }
    public static var megabytes: UnitInformationStorage { Self("MB", 8000000) }
    public static var mebibytes: UnitInformationStorage { Self("MiB", 8388608) }
    public static var gigabits: UnitInformationStorage { Self("Gb", 1000000000) }
    public static var gibibits: UnitInformationStorage { Self("Gib", 1073741824) }
    public static var gigabytes: UnitInformationStorage { Self("GB", 8000000000) }
    public static var gibibytes: UnitInformationStorage { Self("GiB", 8589934592) }
    public static var terabits: UnitInformationStorage { Self("Tb", 1000000000000) }
    public static var tebibits: UnitInformationStorage { Self("Tib", 1099511627776) }
    public static var terabytes: UnitInformationStorage { Self("TB", 8000000000000) }
    public static var tebibytes: UnitInformationStorage { Self("TiB", 8796093022208) }
    public static var petabits: UnitInformationStorage { Self("Pb", 1000000000000000) }
    public static var pebibits: UnitInformationStorage { Self("Pib", 1125899906842624) }
    public static var petabytes: UnitInformationStorage { Self("PB", 8000000000000000) }
    public static var pebibytes: UnitInformationStorage { Self("PiB", 9007199254740992) }
    public static var exabits: UnitInformationStorage { Self("Eb", 1e+18) }
    public static var exbibits: UnitInformationStorage { Self("Eib", 1.152921504606847e+18) }
    public static var exabytes: UnitInformationStorage { Self("EB", 8e+18) }
    public static var exbibytes: UnitInformationStorage { Self("EiB", 9.223372036854776e+18) }
    public static var zettabits: UnitInformationStorage { Self("Zb", 1e+21) }
    public static var zebibits: UnitInformationStorage { Self("Zib", 1.1805916207174113e+21) }
    public static var zettabytes: UnitInformationStorage { Self("ZB", 8e+21) }
    public static var zebibytes: UnitInformationStorage { Self("ZiB", 9.44473296573929e+21) }
    public static var yottabits: UnitInformationStorage { Self("Yb", 1e+24) }
    public static var yobibits: UnitInformationStorage { Self("Yib", 1.2089258196146292e+24) }
    public static var yottabytes: UnitInformationStorage { Self("YB", 8e+24) }
    public static var yobibytes: UnitInformationStorage { Self("YiB", 9.671406556917033e+24) }
}

public final class UnitLength: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitLength { meters }

    public static var picometers: UnitLength { Self("pm", 1e-12) }
    public static var nanometers: UnitLength { Self("nm", 1e-09) }
    public static var micrometers: UnitLength { Self("µm", 1e-06) }
    public static var millimeters: UnitLength { Self("mm", 0.001) }
    public static var centimeters: UnitLength { Self("cm", 0.01) }
    public static var inches: UnitLength { Self("in", 0.0254) }
    public static var decimeters: UnitLength { Self("dm", 0.1) }
    public static var feet: UnitLength { Self("ft", 0.3048) }
    public static var yards: UnitLength { Self("yd", 0.9144) }
    public static var meters: UnitLength { Self("m", 1) }
    public static var fathoms: UnitLength { Self("ftm", 1.8288) }
    public static var decameters: UnitLength { Self("dam", 10) }
    public static var hectometers: UnitLength { Self("hm", 100) }
    public static var furlongs: UnitLength { Self("fur", 201.168) }
    public static var kilometers: UnitLength { Self("km", 1000) }
    public static var miles: UnitLength { Self("mi", 1609.34) }
    public static var nauticalMiles: UnitLength { Self("NM", 1852) }
    public static var scandinavianMiles: UnitLength { Self("smi", 10000) }
    public static var megameters: UnitLength { Self("Mm", 1000000) }
    public static var astronomicalUnits: UnitLength { Self("ua", 149600000000) }
    public static var lightyears: UnitLength { Self("ly", 9461000000000000) }
    public static var parsecs: UnitLength { Self("pc", 3.086e+16) }
}

public final class UnitMass: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitMass { kilograms }

    public static var picograms: UnitMass { Self("pg", 1e-15) }
    public static var nanograms: UnitMass { Self("ng", 1e-12) }
    public static var micrograms: UnitMass { Self("µg", 1e-09) }
    public static var milligrams: UnitMass { Self("mg", 1e-06) }
    public static var centigrams: UnitMass { Self("cg", 1e-05) }
    public static var decigrams: UnitMass { Self("dg", 0.0001) }
    public static var carats: UnitMass { Self("ct", 0.0002) }
    public static var grams: UnitMass { Self("g", 0.001) }
    public static var ounces: UnitMass { Self("oz", 0.0283495) }
    public static var ouncesTroy: UnitMass { Self("oz t", 0.03110348) }
    public static var stones: UnitMass { Self("st", 0.157473) }
    public static var pounds: UnitMass { Self("lb", 0.453592) }
    public static var kilograms: UnitMass { Self("kg", 1) }
    public static var slugs: UnitMass { Self("slug", 14.5939) }
    public static var shortTons: UnitMass { Self("ton", 907.185) }
    public static var metricTons: UnitMass { Self("t", 1000) }
}

public final class UnitPower: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitPower { watts }

    public static var femtowatts: UnitPower { Self("fW", 1e-15) }
    public static var picowatts: UnitPower { Self("pW", 1e-12) }
    public static var nanowatts: UnitPower { Self("nW", 1e-09) }
    public static var microwatts: UnitPower { Self("µW", 1e-06) }
    public static var milliwatts: UnitPower { Self("mW", 0.001) }
    public static var watts: UnitPower { Self("W", 1) }
    public static var horsepower: UnitPower { Self("hp", 745.7) }
    public static var kilowatts: UnitPower { Self("kW", 1000) }
    public static var megawatts: UnitPower { Self("MW", 1000000) }
    public static var gigawatts: UnitPower { Self("GW", 1000000000) }
    public static var terawatts: UnitPower { Self("TW", 1000000000000) }
}

public final class UnitPressure: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitPressure { newtonsPerMetersSquared }

    public static var newtonsPerMetersSquared: UnitPressure { Self("N/m²", 1) }
    public static var hectopascals: UnitPressure { Self("hPa", 100) }
    public static var millibars: UnitPressure { Self("mbar", 100) }
    public static var millimetersOfMercury: UnitPressure { Self("mmHg", 133.322) }
    public static var kilopascals: UnitPressure { Self("kPa", 1000) }
    public static var inchesOfMercury: UnitPressure { Self("inHg", 3386.39) }
    public static var poundsForcePerSquareInch: UnitPressure { Self("psi", 6894.76) }
    public static var bars: UnitPressure { Self("bar", 100000) }
    public static var megapascals: UnitPressure { Self("MPa", 1000000) }
    public static var gigapascals: UnitPressure { Self("GPa", 1000000000) }
}

public final class UnitSpeed: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitSpeed { metersPerSecond }

    public static var kilometersPerHour: UnitSpeed { Self("km/h", 0.277778) }
    public static var milesPerHour: UnitSpeed { Self("mph", 0.44704) }
    public static var knots: UnitSpeed { Self("kn", 0.514444) }
    public static var metersPerSecond: UnitSpeed { Self("m/s", 1) }
}

public final class UnitTemperature: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitTemperature { kelvin }

    public static var fahrenheit: UnitTemperature { Self("°F", 0.55555555555556, plus: 255.37222222222428) }
    public static var kelvin: UnitTemperature { Self("K", 1) }
    public static var celsius: UnitTemperature { Self("°C", 1, plus: 273.15) }
}

public final class UnitVolume: Dimension, @unchecked Sendable {
    public override class func baseUnit() -> UnitVolume { liters }

    public static var cubicMillimeters: UnitVolume { Self("mm³", 1e-06) }
    public static var milliliters: UnitVolume { Self("mL", 0.001) }
    public static var cubicCentimeters: UnitVolume { Self("cm³", 0.001) }
    public static var teaspoons: UnitVolume { Self("tsp", 0.00492892) }
    public static var imperialTeaspoons: UnitVolume { Self("tsp Imperial", 0.00591939) }
    public static var centiliters: UnitVolume { Self("cL", 0.01) }
    public static var tablespoons: UnitVolume { Self("tbsp", 0.0147868) }
    public static var cubicInches: UnitVolume { Self("in³", 0.0163871) }
    public static var imperialTablespoons: UnitVolume { Self("tbsp Imperial", 0.0177582) }
    public static var imperialFluidOunces: UnitVolume { Self("fl oz Imperial", 0.0284131) }
    public static var fluidOunces: UnitVolume { Self("fl oz", 0.0295735) }
    public static var deciliters: UnitVolume { Self("dl", 0.1) }
    public static var cups: UnitVolume { Self("cup", 0.24) }
    public static var metricCups: UnitVolume { Self("metric cup Imperial", 0.25) }
    public static var pints: UnitVolume { Self("pt", 0.473176) }
    public static var imperialPints: UnitVolume { Self("pt Imperial", 0.568261) }
    public static var quarts: UnitVolume { Self("qt", 0.946353) }
    public static var liters: UnitVolume { Self("L", 1) }
    public static var cubicDecimeters: UnitVolume { Self("dm³", 1) }
    public static var imperialQuarts: UnitVolume { Self("qt Imperial", 1.13652) }
    public static var gallons: UnitVolume { Self("gal", 3.78541) }
    public static var imperialGallons: UnitVolume { Self("gal Imperial", 4.54609) }
    public static var cubicFeet: UnitVolume { Self("ft³", 28.3168) }
    public static var bushels: UnitVolume { Self("bsh", 35.2391) }
    public static var cubicYards: UnitVolume { Self("yd³", 764.555) }
    public static var kiloliters: UnitVolume { Self("kL", 1000) }
    public static var cubicMeters: UnitVolume { Self("m³", 1000) }
    public static var megaliters: UnitVolume { Self("ML", 1000000) }
    public static var acreFeet: UnitVolume { Self("af", 1233000) }
    public static var cubicKilometers: UnitVolume { Self("km³", 1000000000000) }
    public static var cubicMiles: UnitVolume { Self("mi³", 4168000000000) }
}

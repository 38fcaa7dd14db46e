struct Counter {
    var stored = 0
    var value: Int {
        get { stored }
        _modify {
            defer { finished() }
            yield &stored
        }
    }
}

func finished() {}
func mayFail(_ value: inout Int) throws {}
func bump(_ counter: inout Counter) throws { try mayFail(&counter.value) }

var counter = Counter()
try bump(&counter)

// The part after the yield runs on both ways out.
// function: bump(_:)
// check: try_call @"mayFail(_:)"
// check: call @"finished()"
// check: call @"finished()"
// check-not: begin_call

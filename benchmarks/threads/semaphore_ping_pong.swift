// Two threads take turns.
import Dispatch

let ping = DispatchSemaphore(value: 0), pong = DispatchSemaphore(value: 0), turns = 30_000
DispatchQueue.global().async { for _ in 0..<turns { ping.wait(); pong.signal() } }
for _ in 0..<turns { ping.signal(); pong.wait() }
print(turns)

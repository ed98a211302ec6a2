package server

import (
	"bytes"
	"container/list"
	"context"
	"io"
	"net"
	"net/http"
	"sync"
)

// Nothing says who sent a request until all of it is in, so anyone can make the service hold one.
// The requests that are arriving on a listener share a fixed room. When it is full, the connection that has been at
// it longest is closed: a real sender is done in milliseconds, and refusing the newest would let the stalled shut it out.
// Hook and Pub/Sub both send again after a closed connection, which hook does not after an error status.
const (
	arrivalRoom = 48 << 20
	// connectionCost is a connection's buffers and stack, and byteCost what a byte takes while buffers grow around it.
	connectionCost = 16 << 10
	byteCost       = 3
	// largeRequest is several times a status event. Larger ones get half the room, so no number of them keeps such an event out.
	largeRequest = 64 << 10
	largeRoom    = arrivalRoom / 2
)

// arrivals is a listener that bounds the memory of unfinished requests.
type arrivals struct {
	net.Listener

	mu sync.Mutex
	// held is the cost of all requests, and heldByLarge that of the large ones among them.
	held, heldByLarge int
	// unfinished has each *connection that is idle or amid a request, oldest first.
	unfinished list.List
}

// connection has its fields guarded by its arrivals' mutex.
type connection struct {
	net.Conn
	arrivals *arrivals
	// place is nil while its request is being answered.
	place *list.Element
	// received is the bytes of its present request.
	received, cost int
}

func (c *connection) large() bool { return c.received > largeRequest }

type connectionKey struct{}

// serve is server.Serve, with each request whole before the server's handler sees it.
func (a *arrivals) serve(server *http.Server) error {
	server.Handler, server.ConnState = a.whole(server.Handler), a.track
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connectionKey{}, conn)
	}
	return server.Serve(a)
}

func (a *arrivals) Accept() (net.Conn, error) {
	conn, err := a.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &connection{Conn: conn, arrivals: a}, nil
}

func (c *connection) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.arrivals.receive(c, n)
	}
	return n, err
}

// CloseWrite lets net/http deliver a refusal before it closes a connection that is still sending.
func (c *connection) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}

func (a *arrivals) track(conn net.Conn, state http.ConnState) {
	if state == http.StateActive {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	c := conn.(*connection)
	a.release(c)
	if state == http.StateNew || state == http.StateIdle {
		c.place = a.unfinished.PushBack(c)
		a.charge(c, 0, connectionCost)
		a.makeRoom()
	}
}

func (a *arrivals) receive(c *connection, bytes int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if c.place == nil {
		return
	}
	if c.received == 0 {
		// A request's age counts from its first byte, however old its connection.
		a.unfinished.MoveToBack(c.place)
	}
	a.charge(c, c.received+bytes, c.cost+bytes*byteCost)
	a.makeRoom()
}

// finish puts a request beyond being dropped. A small one stops costing, since a burst of events may wait for the database together.
func (a *arrivals) finish(c *connection) (kept bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if c.place == nil {
		return false
	}
	a.unfinished.Remove(c.place)
	if c.place = nil; !c.large() {
		a.release(c)
	}
	return true
}

func (a *arrivals) makeRoom() {
	for next := a.unfinished.Front(); next != nil && (a.held > arrivalRoom || a.heldByLarge > largeRoom); {
		oldest := next.Value.(*connection)
		if next = next.Next(); oldest.large() || a.heldByLarge <= largeRoom {
			a.release(oldest)
			_ = oldest.Close()
		}
	}
}

func (a *arrivals) release(c *connection) {
	if c.place != nil {
		a.unfinished.Remove(c.place)
		c.place = nil
	}
	a.charge(c, 0, 0)
}

// charge replaces what a connection has received and what it costs.
func (a *arrivals) charge(c *connection, received, cost int) {
	if c.large() {
		a.heldByLarge -= c.cost
	}
	a.held += cost - c.cost
	if c.received, c.cost = received, cost; c.large() {
		a.heldByLarge += cost
	}
}

// whole reads the body ahead. A handler meets any error as it reads, and answers in its own form.
func (a *arrivals) whole(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBodyBytes))
		// The body is replaced in a copy, since the server looks at its own again.
		r = r.WithContext(r.Context())
		switch {
		case err != nil:
			r.Body = io.NopCloser(failedBody{err})
		case a.finish(r.Context().Value(connectionKey{}).(*connection)):
			r.Body = io.NopCloser(bytes.NewReader(data))
		default:
			r.Body = io.NopCloser(failedBody{net.ErrClosed})
		}
		next.ServeHTTP(w, r)
	})
}

type failedBody struct{ err error }

func (f failedBody) Read([]byte) (int, error) { return 0, f.err }

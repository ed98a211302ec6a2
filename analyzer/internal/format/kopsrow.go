package format

import "bytes"

// validationRow is one of kops's validation failures, which "validate cluster"
// prints as a table's row and "rolling-update" as part of a sentence. Its buffer is reused.
type validationRow struct{ subject, reason []byte }

var notJoined, notReady = []byte("not joined"), []byte("not ready")

// parse reads a message, in today's wording or an earlier one:
//
//	machine "i-0123" has not yet joined cluster
//	node "n" of role "control-plane" is not ready
//	master "n" is missing kube-scheduler pod
//	system-node-critical pod "cilium-x7k2p" is not ready (cilium-agent)
//	InstanceGroup "nodes" did not have enough nodes 2 vs 3
//	component "etcd-0" is unhealthy
func (r *validationRow) parse(message, namespace []byte) bool {
	opening := bytes.IndexByte(message, '"')
	length := bytes.IndexByte(message[opening+1:], '"')
	if opening < 1 || length < 0 || !starts(message[opening+1+length:], `" `) {
		return false
	}
	noun, name, state := message[:opening-1], message[opening+1:][:length], message[opening+length+len(`"" `):]
	if message[opening-1] == '\\' {
		noun, name = bytes.TrimSpace(noun), bytes.TrimSuffix(name, []byte(`\`))
	}
	r.subject, r.reason = r.subject[:0], bytes.TrimPrefix(state, []byte("is "))
	switch {
	case ends(noun, " pod"):
		r.subject = append(append(append(r.subject, "Pod/"...), namespace...), '/')
	case string(noun) == "machine":
		r.subject, r.reason, name = append(r.subject, "Machine/"...), notJoined, baseName(name)
	case starts(state, "is missing ") && ends(state, " pod"):
		// The static pod that is missing would carry the node's name.
		r.subject = append(append(append(r.subject, "Pod/kube-system/"...), firstField(state[len("is missing "):])...), '-')
		r.reason = []byte("missing")
	case ends(noun, "node"), string(noun) == "master":
		r.subject, r.reason = append(r.subject, "Node/"...), notReady
	case string(noun) == "InstanceGroup":
		r.subject = append(r.subject, "InstanceGroup/"...)
		if starts(state, "did not have enough nodes") {
			r.reason = []byte("short of nodes")
		}
	case string(noun) == "component":
		r.subject = append(r.subject, "ComponentStatus/"...)
	default:
		return false
	}
	r.subject = append(r.subject, name...)
	return true
}

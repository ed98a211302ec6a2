package format

import (
	"bytes"
	"path"
	"strings"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/internal/pattern"
)

var (
	// kubectl logs -f -n shop deploy/web
	logsCommand = pattern.New(` logs (?:(?:-[nc]|--namespace) +\S+ +|--?\S+ +)*(?:\w+/)?([a-z0-9][a-z0-9.-]*)`)
	// journalctl -xeu kubelet, systemctl status kubelet, tail /var/log/etcd.log
	serviceCommand = pattern.New(`(?:-\w*u +|status +|/var/log/)([a-z-]+)`)
	deletes        = pattern.New(`(?:^| )(?:delete clusters?|destroy|--for=delete)\b|^reset\b`)
	bareCommand    = pattern.New(`^(?:kubectl|kops|kubeadm|clusterctl|clusterawsadm|terraform) [a-z-]+(?: [^:]*)?$`)
	// [root@node-1 ~]# kubeadm init
	prompt = pattern.New(`^(?:[^$#%>❯]{0,80}[$#%>❯]|➜ +\S+(?: git:\S+)?(?: ✗)?) *((?:sudo |\S*/)?(?:k|oc|kubectl|kops|kubeadm|kind|clusterctl|clusterawsadm|helm|terraform|make|journalctl|systemctl|docker|cat|tail) .*)`)
)

// speakerOf returns the program whose words follow a command line.
func speakerOf(command []byte) candidate.Speaker {
	word, arguments := logline.Field(command)
	for string(word) == "sudo" || string(word) == "env" || has(word, "=") {
		word, arguments = logline.Field(arguments)
	}
	if deletes.Match(arguments) {
		return candidate.Speaker{Name: candidate.Program(string(word)).Name, Role: candidate.Deleter}
	}
	switch name, verb := path.Base(string(word)), string(firstField(arguments)); name {
	case "kubectl", "k", "oc":
		if pod := logsCommand.FindSubmatch(command); pod != nil {
			return candidate.Object("Pod", "", string(pod[1])).Speaker()
		}
	case "journalctl", "systemctl", "cat", "tail":
		if service := serviceCommand.FindSubmatch(command); service != nil {
			return candidate.Program(string(service[1]))
		}
	case "kubeadm":
		if verb == "init" || verb == "upgrade" {
			return candidate.Speaker{Name: name, Role: candidate.ControlPlane}
		}
	case "go":
		if verb == "test" || verb == "run" {
			return candidate.Speaker{}
		}
	}
	return candidate.Program(string(word))
}

var (
	buildTarget = pattern.New(`verify|lint|build|generate|vet|compile`)
	// Any other target builds too, unless it runs tests or makes a cluster.
	runTarget = pattern.New(`test|e2e|conformance|kind|cluster|deploy|run|\bci\b|\bup\b|install|tilt`)
)

func makeSpeaker(target []byte) candidate.Speaker {
	if buildTarget.Match(target) || !runTarget.Match(target) {
		return candidate.Speaker{Name: "make", Role: candidate.Builder}
	}
	return candidate.Speaker{}
}

// prompts reads the commands in text that a person copied from a terminal.
type prompts struct{ job *Job }

func (p *prompts) underway() bool { return p.job.Records < logline.ShortText }

func (p *prompts) read(rec *logline.Record) fold.Use {
	if string(rec.Msg) == "^C" {
		p.job.begin("aftermath", fold.Aftermath)
		return fold.Spent
	}
	if rec.Seq > logline.ShortText || rec.Level != logline.Plain {
		return fold.Unread
	}
	if rec.Seq == 0 && bareCommand.Match(rec.Msg) {
		p.job.Hear(speakerOf(rec.Msg)) // it was copied without its prompt
	}
	if !bytes.ContainsAny(rec.Msg, "$#%>❯➜") {
		return fold.Unread
	}
	typed := prompt.FindSubmatch(rec.Msg)
	if typed == nil && rec.Starts("$ ") {
		p.job.Command(rec)
		p.job.Hear(candidate.Speaker{})
	}
	if typed == nil || strings.Contains(string(rec.Msg[:len(rec.Msg)-len(typed[1])]), ": ") {
		return fold.Unread
	}
	p.job.Command(rec)
	p.job.Hear(speakerOf(typed[1]))
	return echoed(rec)
}

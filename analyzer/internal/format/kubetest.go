package format

import (
	"bytes"

	"github.com/leadline-ci/leadline/analyzer/internal/candidate"
	"github.com/leadline-ci/leadline/analyzer/internal/classify"
	"github.com/leadline-ci/leadline/analyzer/internal/fold"
	"github.com/leadline-ci/leadline/analyzer/internal/logline"
	"github.com/leadline-ci/leadline/analyzer/report"
)

// kubetest splits a job into steps. Neither kubetest nor kubetest2 announces its
// phases, but both echo each command that they start:
//
//	local.go:42] ⚙️ /path/to/kops validate cluster --name …
//	process.go:153: Running: /workspace/kops create cluster --name …
type kubetest struct{ job *Job }

func (k *kubetest) read(rec *logline.Record) fold.Use {
	switch rec.Msg[0] {
	case '/', '.', 'k', '$', '+', "⚙"[0]:
		return k.command(rec)
	case 'p', 'm':
		if ends(rec.Word, ":") && sourcePosition(rec.Word) == 1 {
			return k.oldRunner(rec, rec.Rest)
		}
	case 'E':
		if rec.Starts("Error: ") {
			return k.programError(rec)
		}
	case 'C':
		switch {
		case rec.Starts("Cleaning up any leaked resources"):
			k.job.begin("pre-run clean-up", fold.PreClean)
			return fold.Spent
		case rec.Starts("Cluster is starting."), rec.Starts("Cluster changes have been applied"):
			k.job.pass()
			return fold.Spent
		}
	case 'R':
		switch {
		case rec.Starts("RunDir for this run:"):
			k.job.begin("kubetest2", fold.Script)
			return fold.Spent
		case rec.Starts("Running ginkgo test as "), rec.Starts("Running clusterloader2 "):
			k.job.begin(testStep, fold.Suite)
			return fold.Spent
		}
		return fold.Unread // a program's name may have a digit, so the shape does not tell
	case 'c':
		if rec.Starts("cluster reported as up") {
			k.job.pass()
			return fold.Spent
		}
	}
	return fold.Foreign
}

func (k *kubetest) programError(rec *logline.Record) fold.Use {
	if !k.job.strict {
		return fold.Unread
	}
	// After Down, kubetest2 repeats the exit status of whichever step failed first.
	if k.job.Step().Kind != fold.Teardown || !classify.IsMessenger(string(rec.Msg)) {
		k.job.fail()
	}
	return fold.Erred
}

func (k *kubetest) command(rec *logline.Record) fold.Use {
	program, arguments := rec.Word, rec.Rest
	byRunner := starts(program, "⚙")
	if byRunner || string(program) == "+" || string(program) == "$" {
		program, arguments = logline.Field(arguments)
	}
	switch name := baseName(program); {
	case rec.Indent > 1 || has(arguments, "[flags]"):
		return fold.Unread // an example in a program's usage
	case string(name) == "kops", starts(name, "kops-") && len(name) > 5 && (logline.IsDigit(name[5]) || name[5] == 'v'), starts(name, "kops."):
		k.kops(arguments)
		k.job.Command(rec)
		k.job.Hear(candidate.Program("kops"))
	case string(name) == "kubetest2":
	case string(name) == "terraform" && byRunner:
		k.terraform(arguments)
	case !byRunner:
		return fold.Unread
	}
	return echoed(rec)
}

func (k *kubetest) kops(arguments []byte) {
	verb, rest := logline.Field(arguments)
	noun := firstField(rest)
	tidying := k.job.Step().Kind == fold.PreClean
	switch name := "kops " + string(verb) + " " + string(noun); string(verb) {
	case "create", "update", "validate", "rolling-update", "reconcile", "upgrade", "edit", "replace", "promote", "distrust":
		k.job.beginProgram("kops", name, fold.Work)
	case "delete":
		if !tidying && string(noun) == "cluster" {
			k.job.beginProgram("kops", name, fold.Teardown)
		}
	case "toolbox":
		// Without a folder, the dump only looks up the SSH user.
		if !tidying && string(noun) == "dump" && has(rest, "--dir") {
			k.job.begin(name, fold.Dump)
		}
	case "get":
		if k.job.strict {
			k.job.begin(name, fold.Dump)
		}
	}
}

func (k *kubetest) terraform(arguments []byte) {
	switch {
	case has(arguments, "destroy"):
		k.job.begin("terraform destroy", fold.Teardown)
	case has(arguments, "apply"):
		k.job.begin("terraform apply", fold.Work)
	}
	k.job.Hear(candidate.Program("terraform"))
}

func (k *kubetest) oldRunner(rec *logline.Record, said []byte) fold.Use {
	if starts(said, "Step '") {
		return fold.Spent
	}
	if starts(said, "Something went wrong: ") {
		k.job.begin("aftermath", fold.Aftermath)
		k.job.Exit = fold.Verdict{Outcome: report.Failed, Line: rec.Keep(k.job.Artifact), Seq: rec.Seq}
		return fold.Erred
	}
	command, found := bytes.CutPrefix(said, []byte("Running: "))
	if !found {
		return fold.Unread
	}
	program, arguments := logline.Field(command)
	switch name := baseName(program); {
	case string(name) == "kops":
		k.kops(arguments)
	case has(name, "kubectl"), has(name, "log-dump"), has(name, "list-resources"), has(name, "status"):
		k.job.begin("log collection", fold.Dump)
	case has(name, "-down"):
		k.job.begin(string(name), fold.Teardown)
	case has(name, "-up"), has(name, "e2e"), has(name, "make"):
		k.job.begin(string(name), fold.Work)
	}
	return echoed(rec)
}

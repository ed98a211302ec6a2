package main

import (
	"bytes"
	"errors"
	"io"
	"os/exec"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/leadline-ci/leadline/internal/testenv"
)

type manifest struct {
	Kind string
	Spec struct {
		Template struct {
			Spec struct {
				Containers []struct {
					Args   []string
					Mounts []volume `yaml:"volumeMounts"`
				}
				Volumes []volume
			}
		}
	}
}

type volume struct{ Name string }

func TestKustomizationsGiveServeFlagsThatItTakes(t *testing.T) {
	kustomize := testenv.Program(t, "kustomize")
	for name, wantKinds := range map[string][]string{
		"base":     {"Deployment", "PersistentVolumeClaim", "Service"},
		"postgres": {"Deployment", "PodDisruptionBudget", "Service"},
	} {
		t.Run(name, func(t *testing.T) {
			output, err := exec.CommandContext(t.Context(), kustomize, "build", "../../deploy/"+name).CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			var kinds []string
			for documents := yaml.NewDecoder(bytes.NewReader(output)); ; {
				var m manifest
				if err := documents.Decode(&m); errors.Is(err, io.EOF) {
					break
				} else if err != nil {
					t.Fatal(err)
				}
				if kinds = append(kinds, m.Kind); m.Kind == "Deployment" {
					checkDeployment(t, m)
				}
			}
			if slices.Sort(kinds); !slices.Equal(kinds, wantKinds) {
				t.Errorf("got %v, want %v", kinds, wantKinds)
			}
		})
	}
}

func checkDeployment(t *testing.T, m manifest) {
	pod := m.Spec.Template.Spec
	container := pod.Containers[0]
	cmd, flags, err := newRootCommand().Find(container.Args)
	if err := errors.Join(err, cmd.ParseFlags(flags), cmd.ValidateArgs(cmd.Flags().Args())); err != nil || cmd.Name() != "serve" {
		t.Errorf("%v: %v", container.Args, err)
	}
	if !slices.Equal(container.Mounts, pod.Volumes) {
		t.Errorf("mounts %v differ from volumes %v", container.Mounts, pod.Volumes)
	}
}

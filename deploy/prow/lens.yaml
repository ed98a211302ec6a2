# Merge into Prow's config.yaml. docs/lens.md explains the choices.
deck:
  spyglass:
    lenses:
    # These two stand for the lenses that you have. Keep their order.
    - lens:
        name: metadata
      required_files: ['^(?:started|finished)\.json$']
    - lens:
        name: buildlog
        config:
          # Optional: the Analyze button.
          highlighter:
            endpoint: http://leadline/highlight
      required_files: ['^.*build-log\.txt$']

    # Append this one.
    - lens:
        name: leadline
        config:
          buildlog_index: 1 # buildlog's position in this list, from 0
      # Not build-log.txt: a pod that never ran has none, and leadline can say why.
      required_files: ['^(?:started|finished|prowjob)\.json$']
      remote_config:
        endpoint: http://leadline/lens # with an API token, the port of --lens-listen
        title: Root cause
        priority: 1 # under the run's metadata, above JUnit and the log

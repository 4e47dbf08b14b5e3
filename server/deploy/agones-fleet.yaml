# Game servers with camsyncd as a sidecar. Put in both images; see docs/deployment.md.
# This file has not been run.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: game-with-camsync
spec:
  replicas: 2
  template:
    spec:
      # The game speaks to the Agones SDK for the whole pod. camsyncd does not.
      container: game
      ports:
        - name: game
          container: game
          containerPort: 7777
          portPolicy: Dynamic
          protocol: UDP
        - name: camsync
          container: camsyncd
          containerPort: 7470
          portPolicy: Dynamic
          protocol: UDP
      template:
        spec:
          securityContext:
            fsGroup: 7470
          # Agones never restarts an ordinary container other than the game's. An init container with
          # restartPolicy: Always runs for as long as the pod does, and is restarted if it dies.
          initContainers:
            - name: camsyncd
              image: registry.example.com/camsync:1
              restartPolicy: Always
              args: [--key, /etc/camsync/key, --log-format, json]
              resources:
                requests:
                  cpu: 20m
                  memory: 32Mi
                limits:
                  memory: 256Mi
              # The game's container starts once this succeeds.
              startupProbe:
                httpGet:
                  path: /healthz
                  port: 7471
                periodSeconds: 1
                failureThreshold: 60
              livenessProbe:
                httpGet:
                  path: /healthz
                  port: 7471
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                runAsNonRoot: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: camsync-key
                  mountPath: /etc/camsync
                  readOnly: true
                - name: camsync-data
                  mountPath: /data
          containers:
            - name: game
              image: registry.example.com/game:1
              env:
                - name: CAMSYNC_SERVER
                  value: 127.0.0.1:7470
                - name: CAMSYNC_KEY_FILE
                  value: /etc/camsync/key
              volumeMounts:
                - name: camsync-key
                  mountPath: /etc/camsync
                  readOnly: true
          volumes:
            - name: camsync-key
              secret:
                secretName: camsync
                defaultMode: 0440
            # The logs outlast a restart of the container, and go with the pod.
            - name: camsync-data
              emptyDir: {}

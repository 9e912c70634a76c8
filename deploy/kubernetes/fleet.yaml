# The servers, and the name under which the proxy finds them.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tandem
spec:
  replicas: 2
  template:
    spec:
      # No `ports`: players come through the proxy, so no port of the node is opened.
      health:
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          capacity: 1000 # What the autoscaler takes one server to hold. The server refuses nobody for it.
        rooms:
          count: 0
          capacity: 1000
      template:
        metadata:
          labels:
            app.kubernetes.io/name: tandem
            app.kubernetes.io/instance: tandem
        spec:
          containers:
            - name: tandem
              image: registry.example.com/my-game:1
              args:
                - --agones
                - --port=7000 # Agones's sidecar has the pod's port 8080.
                - --advertise=http://$(POD_IP):7000/
                - --saves=$(DATABASE_URL)
                - --token-key=/run/secrets/tandem/token.key
                # Every connection comes from the proxy, which has these limits instead.
                - --max-rooms-per-address=0
                - --max-sockets-per-address=0
              env:
                - name: POD_IP
                  valueFrom:
                    fieldRef: { fieldPath: status.podIP }
                - name: DATABASE_URL
                  valueFrom:
                    secretKeyRef: { name: tandem, key: database-url }
                - name: PGPASSWORD
                  valueFrom:
                    secretKeyRef: { name: tandem, key: database-password }
              ports:
                - name: http
                  containerPort: 7000
              # Agones adds the liveness probe, which goes by the server's health pings.
              readinessProbe:
                httpGet: { path: /healthz, port: http }
                periodSeconds: 2
              resources:
                requests: { cpu: "4", memory: 512Mi }
                limits: { cpu: "4", memory: 512Mi } # The server runs a thread for each core of this limit.
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
              volumeMounts:
                - name: token-key
                  mountPath: /run/secrets/tandem
                  readOnly: true
          volumes:
            - name: token-key
              secret:
                secretName: tandem
                items:
                  - { key: token.key, path: token.key }
---
apiVersion: v1
kind: Service
metadata:
  name: tandem
spec:
  clusterIP: None # The name then gives each pod's own address, among which the proxy chooses.
  selector:
    app.kubernetes.io/name: tandem
    app.kubernetes.io/instance: tandem
  ports:
    - name: http
      port: 7000

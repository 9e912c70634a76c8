# The one way in: nginx, with TLS, behind the cluster's load balancer.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tandem-proxy
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: tandem-proxy
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tandem-proxy
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 101
      containers:
        - name: nginx
          image: nginx:1.30 # nginx.conf needs 1.27.3 or later.
          command: [nginx, -e, stderr, -c, /etc/tandem/nginx.conf]
          ports:
            - name: https
              containerPort: 8443
          readinessProbe:
            tcpSocket: { port: https }
          resources:
            requests: { cpu: "2", memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            readOnlyRootFilesystem: true
          volumeMounts:
            - { name: config, mountPath: /etc/tandem }
            - { name: tls, mountPath: /run/secrets/tls }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - name: config
          configMap: { name: tandem-proxy }
        - name: tls
          secret: { secretName: tandem-tls }
        - name: scratch
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: tandem-proxy
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local # So that nginx sees each player's own address.
  selector:
    app.kubernetes.io/name: tandem-proxy
  ports:
    - name: https
      port: 443
      targetPort: https

# Keeps room for 1,000 more players. A Buffer policy would not do: the proxy sends players to each new server, which
# is then Allocated, so the fleet would grow to its limit.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tandem
spec:
  fleetName: tandem
  policy:
    type: Counter
    counter:
      key: players
      bufferSize: 1000
      minCapacity: 2000
      maxCapacity: 120000
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 15

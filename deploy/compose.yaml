# Two replicas behind nginx, at http://127.0.0.1:8080/leastwise/
x-replica: &replica
  build: ..
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 70s
  restart: unless-stopped

services:
  first: *replica
  second: *replica
  proxy:
    image: nginx:stable-alpine
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    tmpfs: [/tmp]
    depends_on:
      first: { condition: service_healthy }
      second: { condition: service_healthy }
    restart: unless-stopped

description: A container service on Fargate, behind a load balancer with a validated certificate.
inputs:
  prefix: {type: string, description: Starts each name.}
  domain: {type: string, description: The name that the service answers to.}
  image: {type: string, default: "public.ecr.aws/nginx/nginx:1.27"}
  port: {type: number, description: The port that the container listens on., default: 80}
  tasks: {type: number, description: How many copies run., default: 1}
  cpu: {type: number, description: "Each task's CPU, in 1,024ths of a core.", default: 256}
  memory: {type: number, description: Each task's memory in MiB., default: 512}

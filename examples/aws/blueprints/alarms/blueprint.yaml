description: Alarms on the service, the database and the worker, and the topic that they go to.
inputs:
  prefix: {type: string, description: Starts each name.}
  email: {type: list(string), description: The addresses that hear of each alarm., default: []}
  alarms:
    description: Each alarm's metric, and the value above which it fires.
    type: |
      map(object({
        namespace  = string
        metric     = string
        statistic  = optional(string, "Maximum")
        above      = number
        dimensions = map(string)
      }))
    default:
      server-errors:
        namespace: AWS/ApplicationELB
        metric: HTTPCode_Target_5XX_Count
        statistic: Sum
        above: 10
        dimensions: {LoadBalancer: !ref web:output.balancer}
      database-load:
        namespace: AWS/RDS
        metric: CPUUtilization
        above: 80
        dimensions: {DBInstanceIdentifier: !ref database:output.identifier}
      failed-jobs:
        namespace: AWS/SQS
        metric: ApproximateNumberOfMessagesVisible
        above: 0
        dimensions: {QueueName: !ref worker:aws_sqs_queue.failed.name}

mock_provider "aws" {}

variables {
  name        = "tools"
  vpc_id      = "vpc-1"
  peer_vpc_id = "vpc-2"
}

run "is_accepted_in_the_peers_region" {
  command = plan

  variables {
    peer_region = "us-east-2"
    resolve_dns = true
  }

  assert {
    condition     = aws_vpc_peering_connection_accepter.this[0].region == "us-east-2" && aws_vpc_peering_connection_options.accepter[0].region == "us-east-2"
    error_message = "The peer's side must be set in its own region."
  }
}

run "leaves_another_account_to_accept" {
  command = plan

  variables {
    peer_account_id = "210987654321"
  }

  assert {
    condition     = length(aws_vpc_peering_connection_accepter.this) + length(aws_vpc_peering_connection_options.requester) == 0
    error_message = "Only the other account can accept."
  }
}

run "rejects_bad_values" {
  command = plan

  variables {
    peer_vpc_id     = "vpc-1"
    peer_account_id = "210987654321"
    resolve_dns     = true
  }

  expect_failures = [var.peer_vpc_id, var.resolve_dns]
}
